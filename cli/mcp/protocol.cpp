#include "cli/mcp/protocol.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/text/error.hpp"
#include "core/text/files.hpp"
#include "core/text/json.hpp"
#include "core/text/number.hpp"
#include "core/text/strings.hpp"

namespace coremodels::mcp {
namespace {

constexpr const char* kModern = "2026-07-28";
constexpr std::array kLegacy{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};  // the newest first
constexpr const char* kVersionKey = "io.modelcontextprotocol/protocolVersion";
constexpr const char* kCapabilitiesKey = "io.modelcontextprotocol/clientCapabilities";
constexpr const char* kServerKey = "io.modelcontextprotocol/serverInfo";
constexpr std::size_t kLongestEcho = 200;

class Refusal : public std::runtime_error {
 public:
  Refusal(Fault its_fault, const std::string& message, Value its_data = {})
      : std::runtime_error(message), fault(its_fault), data(std::move(its_data)) {}

  Fault fault;
  Value data;
};

Value server_info() { return Value::object({{"name", "coremodels"}, {"version", COREMODELS_VERSION}}); }
Value capabilities() { return Value::object({{"tools", Value::object()}}); }

Value supported_versions() {
  Value versions = Value::array({kModern});
  for (const char* version : kLegacy) versions.push(version);
  return versions;
}

Value use_tools(const Toolbox& toolbox, const std::string& method, Value& params) {
  if (method == "tools/list") return Value::object({{"tools", toolbox.list()}});
  if (method != "tools/call")
    throw Refusal(Fault::UnknownMethod, fmt::format("Method not found: {}", abbreviate(method, kLongestEcho)));
  Value arguments = std::move(params.slot("arguments"));
  if (!params["name"].is_string() || !(arguments.is_null() || arguments.is_object() || arguments.is_string()))
    throw Refusal(Fault::InvalidParams, "tools/call takes a `name` and an object of `arguments`.");
  std::optional<Value> result = toolbox.call(params["name"].text(), std::move(arguments));
  if (!result)
    throw Refusal(Fault::InvalidParams,
                  fmt::format("Unknown tool: {}", abbreviate(params["name"].text(), kLongestEcho)));
  return std::move(*result);
}

Value serve_legacy(const Toolbox& toolbox, const std::string& method, Value& params) {
  if (method == "ping") return Value::object();
  if (method != "initialize") return use_tools(toolbox, method, params);
  const std::string& asked = params["protocolVersion"].text();
  const bool is_supported = std::find(kLegacy.begin(), kLegacy.end(), asked) != kLegacy.end();
  return Value::object({{"protocolVersion", is_supported ? asked : kLegacy.front()},
                        {"capabilities", capabilities()},
                        {"serverInfo", server_info()},
                        {"instructions", instructions()}});
}

Value serve_modern(const Toolbox& toolbox, const std::string& method, Value& params) {
  const Value& version = params["_meta"][kVersionKey];
  if (version.is_string() && version.text() != kModern) {
    throw Refusal(
        Fault::UnsupportedVersion, "Unsupported protocol version",
        Value::object({{"supported", supported_versions()}, {"requested", abbreviate(version.text(), kLongestEcho)}}));
  }
  if (!version.is_string() || !params["_meta"][kCapabilitiesKey].is_object())
    throw Refusal(Fault::InvalidParams, fmt::format("params._meta needs {} and {}.", kVersionKey, kCapabilitiesKey));
  Value result = method == "server/discover" ? Value::object({{"supportedVersions", supported_versions()},
                                                              {"capabilities", capabilities()},
                                                              {"instructions", instructions()}})
                                             : use_tools(toolbox, method, params);
  if (method != "tools/call") {
    result.add("ttlMs", 0);  // an import adds tools
    result.add("cacheScope", "private");
  }
  result.add("resultType", "complete");
  result.add("_meta", Value::object({{kServerKey, server_info()}}));
  return result;
}

bool is_id(const Value& id) { return id.is_string() || (id.is_number() && Number(id.text()).is_integer()); }

std::optional<Value> answer_one(const Toolbox& toolbox, Value& message) {
  const bool has_method = message["method"].is_string();
  const bool is_notification = has_method && message.find("id") == nullptr;
  const bool is_reply = !has_method && (message.find("result") != nullptr || message.find("error") != nullptr);
  if (is_notification || is_reply) return std::nullopt;
  const Value id = is_id(message["id"]) ? message["id"] : Value();
  if (!message["jsonrpc"].is_text("2.0") || !has_method || id.is_null())
    return error_reply(id, Fault::InvalidRequest,
                       R"(A request needs "jsonrpc": "2.0", a method, and a string or integer id.)");
  const std::string method = message["method"].text();
  Value& params = message.slot("params");
  if (!params.is_null() && !params.is_object())
    return error_reply(id, Fault::InvalidParams, "params must be an object.");
  try {
    const bool is_modern = params["_meta"].find(kVersionKey) != nullptr || method == "server/discover";
    Value reply = Value::object({{"jsonrpc", "2.0"}, {"id", id}});
    reply.add("result", is_modern ? serve_modern(toolbox, method, params) : serve_legacy(toolbox, method, params));
    return reply;
  } catch (const Refusal& refusal) {
    Value reply = error_reply(id, refusal.fault, refusal.what());
    if (!refusal.data.is_null()) reply.slot("error").add("data", refusal.data);
    return reply;
  } catch (const std::exception& error) {
    return error_reply(id, Fault::Internal, fmt::format("Internal error: {}", error.what()));
  }
}

}  // namespace

Value error_reply(Value id, Fault fault, const std::string& message) {
  return Value::object({{"jsonrpc", "2.0"},
                        {"id", std::move(id)},
                        {"error", Value::object({{"code", static_cast<int>(fault)}, {"message", message}})}});
}

std::optional<Value> answer(const Toolbox& toolbox, std::string_view message) {
  constexpr std::size_t kLargestBatch = 100;
  std::unique_ptr<Source> source;
  Value parsed;
  try {
    source = source_from_bytes("<message>", message);
    parsed = parse_json(*source);
  } catch (const InputError& error) {
    return error_reply({}, Fault::Parse, fmt::format("Parse error: {}", error.what()));
  }
  if (parsed.items().empty()) return answer_one(toolbox, parsed);
  // Only the revision 2025-03-26 has batches.
  if (parsed.items().size() > kLargestBatch)
    return error_reply({}, Fault::InvalidRequest, fmt::format("A batch may hold {} messages.", kLargestBatch));
  Value replies;
  for (Value& item : parsed.edit_items()) {
    if (std::optional<Value> reply = answer_one(toolbox, item)) replies.push(std::move(*reply));
  }
  return replies.is_null() ? std::nullopt : std::optional(std::move(replies));
}

}  // namespace coremodels::mcp
