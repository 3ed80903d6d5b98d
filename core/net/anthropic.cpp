#include "core/net/anthropic.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <thread>

#include "core/net/retry.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::anthropic {
namespace {

using http::Seconds;

// These figures are those of the official SDKs.
constexpr int kRetries = 2;
constexpr std::chrono::minutes kTimeLimit{10};
constexpr Seconds kLongestAskedWait{60};
constexpr int kMostTokens = 21'000;  // more needs streaming

constexpr std::size_t kMostReplyBytes = std::size_t{32} << 20U;
constexpr int kMostPauses = 4;
constexpr int kMostToolRounds = 25;

bool is_worth_retrying(const http::Reply& reply) {
  const std::string advice = reply.header("x-should-retry");
  if (advice == "true" || advice == "false") return advice == "true";
  return reply.status == 0 || reply.status == 408 || reply.status == 409 || reply.status == 429 || reply.status >= 500;
}

Seconds wait_before_retry(const http::Reply& reply, int retries_so_far) {
  const std::optional<Seconds> asked = http::asked_wait(reply);
  if (asked && asked->count() >= 0 && *asked <= kLongestAskedWait) return *asked;
  return http::backoff(retries_so_far);
}

Value body_of(const http::Reply& reply) {
  try {
    return parse_stored_json(reply.body);
  } catch (const InputError&) {
    return {};  // a proxy's error page, say
  }
}

std::string text_of(const Value& message) {
  std::string text;
  for (const Value& block : message["content"].items()) {
    if (block["type"].is_text("text")) text += block["text"].text();
  }
  return text;
}

}  // namespace

Settings settings_from_environment() {
  const auto read = [](const char* name, std::string& setting) {
    const char* value = std::getenv(name);
    if (value != nullptr && !trim(value).empty()) setting = trim(value);
  };
  Settings settings;
  read("ANTHROPIC_API_KEY", settings.key);
  read("ANTHROPIC_BASE_URL", settings.base_url);
  while (settings.base_url.ends_with('/')) settings.base_url.pop_back();
  if (std::ranges::any_of(settings.key, is_control))
    throw InputError("ANTHROPIC_API_KEY holds a line break or another control character.");
  return settings;
}

void Conversation::fail(const std::string& why) const {
  // A server may echo what it was sent.
  throw InputError("ai: " + abbreviate(replace_all(why, settings_.key, "[the key]"), 600));
}

Value Conversation::send() const {
  Value body = Value::object(
      {{"model", settings_.model}, {"max_tokens", kMostTokens}, {"system", brief_.system}, {"messages", messages_}});
  if (brief_.use_tool) body.add("tools", brief_.tools);
  const http::Request request{
      settings_.base_url + "/v1/messages",
      {"content-type: application/json", "anthropic-version: 2026-10-21", "authorization: Bearer " + settings_.key},
      compact_json(body),
      kTimeLimit,
      kMostReplyBytes};
  http::Reply reply = http::send(request);
  for (int retries = 0; reply.status != 200 && is_worth_retrying(reply) && retries < kRetries; ++retries) {
    std::this_thread::sleep_for(wait_before_retry(reply, retries));
    reply = http::send(request);
  }
  if (reply.status == 0) fail(fmt::format("The Anthropic API could not be reached: {}.", reply.failure));
  reply.body = replace_all(reply.body, settings_.key, "[the key]");
  Value answer = body_of(reply);
  if (reply.status != 200) {
    const std::string id = reply.header("request-id");
    fail(fmt::format("The Anthropic API answered {}{}. {}", reply.status, id.empty() ? "" : " to the request " + id,
                     answer["error"]["message"].text()));
  }
  if (!answer["content"].is_array()) fail("The Anthropic API's reply is no message.");
  return answer;
}

void Conversation::say(const char* role, Value content) {
  messages_.push(Value::object({{"role", role}, {"content", std::move(content)}}));
}

Value Conversation::use_tools(const Value& message) const {
  Value results = Value::array();
  for (const Value& block : message["content"].items()) {
    if (!block["type"].is_text("tool_use")) continue;
    const ToolAnswer answer = brief_.use_tool(block["name"].text(), block["input"]);
    Value result = Value::object({{"type", "tool_result"}, {"tool_use_id", block["id"]}, {"content", answer.text}});
    if (answer.is_error) result.add("is_error", true);
    results.push(std::move(result));
  }
  if (results.items().empty()) fail("The model stopped to use a tool, and named none.");
  return results;
}

std::string Conversation::await_answer() {
  std::string answer;
  for (int pauses = 0, tool_rounds = 0;;) {
    const Value reply = send();
    // The API refuses an empty turn, and thinking blocks that were altered.
    if (!reply["content"].items().empty()) say("assistant", reply["content"]);
    answer += text_of(reply);
    const std::string& reason = reply["stop_reason"].text();
    if (is_one_of(reason, {"end_turn", "stop_sequence"})) return answer;
    if (reason == "schema_enforcement_failed") return "";
    if (reason == "refusal") fail("The model declined to answer (refusal).");
    if (is_one_of(reason, {"max_tokens", "model_context_window_exceeded"}))
      fail(fmt::format("The answer was cut short ({}). {}", reason, brief_.advice_when_cut));
    if (reason == "tool_use" && brief_.use_tool) {
      if (++tool_rounds > kMostToolRounds)
        fail(fmt::format("There is no answer after {} rounds of tools.", kMostToolRounds));
      say("user", use_tools(reply));
      answer.clear();  // it only announced the tools
    } else if (reason != "pause_turn") {
      fail(fmt::format("The model stopped for the unexpected reason '{}'.", reason));
    } else if (++pauses > kMostPauses) {
      fail("The model paused too often (pause_turn).");
    }
  }
}

std::string Conversation::ask(const std::string& text) {
  const std::size_t earlier = messages_.items().size();
  say("user", text);
  try {
    return await_answer();
  } catch (const InputError&) {
    messages_.edit_items().resize(earlier);  // the API refuses a tool call with no result after it
    throw;
  }
}

}  // namespace coremodels::anthropic
