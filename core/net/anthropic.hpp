#pragma once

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

class Conversation {
 public:
  Conversation(Settings settings, std::string system) : settings_(std::move(settings)), system_(std::move(system)) {}

  // The text of the model's answer. An answer that was cut short or declined is an InputError, as is a failed call.
  std::string ask(const std::string& text);

 private:
  Value send() const;
  [[noreturn]] void fail(const std::string& why) const;

  Settings settings_;
  std::string system_;
  Value messages_;
};

}  // namespace coremodels::anthropic
