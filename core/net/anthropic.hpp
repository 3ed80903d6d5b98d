#pragma once

#include <functional>
#include <string>

#include "core/text/value.hpp"

// The Messages API.
namespace coremodels::anthropic {

struct Settings {
  std::string key;
  std::string base_url = "https://api.anthropic.com";
  std::string model = "claude-opus-4-6";
};

// From ANTHROPIC_API_KEY and ANTHROPIC_BASE_URL. The key is empty if there is none.
Settings settings_from_environment();

struct ToolAnswer {
  std::string text;
  bool is_error;
};

struct Brief {
  std::string system;
  std::string advice_when_cut;  // for the user, when an answer is too long
  Value tools{};                // as the API lists them
  std::function<ToolAnswer(const std::string& name, const Value& input)> use_tool{};
};

class Conversation {
 public:
  Conversation(Settings settings, Brief brief) : settings_(std::move(settings)), brief_(std::move(brief)) {}

  // The text of the model's answer, after the tools that it asks for. An answer that was cut short or declined is an
  // InputError, as is a failed call, and the question is then forgotten.
  std::string ask(const std::string& text);

 private:
  std::string await_answer();
  Value send() const;
  void say(const char* role, Value content);
  Value use_tools(const Value& message) const;
  [[noreturn]] void fail(const std::string& why) const;

  Settings settings_;
  Brief brief_;
  Value messages_;
};

}  // namespace coremodels::anthropic
