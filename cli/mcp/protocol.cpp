#include "cli/mcp/protocol.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/text/error.hpp"
#include "core/text/files.hpp"
#include "core/text/json.hpp"
#include "core/text/number.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::mcp {
namespace {

constexpr const char* kModern = "2026-07-28";
constexpr std::array kLegacy{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};  // the newest first
constexpr const char* kVersionKey = "io.modelcontextprotocol/protocolVersion";
constexpr const char* kCapabilitiesKey = "io.modelcontextprotocol/clientCapabilities";
constexpr const char* kServerKey = "io.modelcontextprotocol/serverInfo";
constexpr std::size_t kLongestEcho = 200;

struct Refusal : std::runtime_error {
  Refusal(unsigned its_status, Fault its_fault, const std::string& message, Value its_data = {})
      : std::runtime_error(message), status(its_status), fault(its_fault), data(std::move(its_data)) {}

  unsigned status;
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

bool is_legacy(const std::string& version) {
  return std::find(kLegacy.begin(), kLegacy.end(), version) != kLegacy.end();
}

// Its `reply` is the result alone.
Answer use_tools(const Toolbox& toolbox, const std::string& method, Value& params, bool is_modern) {
  if (method == "tools/list") return {Value::object({{"tools", toolbox.list()}})};
  if (method != "tools/call")
    throw Refusal(is_modern ? 404 : 200, Fault::UnknownMethod, "Method not found: " + abbreviate(method, kLongestEcho));
  Value arguments = std::move(params.slot("arguments"));
  if (!params["name"].is_string() || !(arguments.is_null() || arguments.is_object() || arguments.is_string()))
    throw Refusal(200, Fault::InvalidParams, "tools/call takes a `name` and an object of `arguments`.");
  const std::string& name = params["name"].text();
  std::optional<Outcome> outcome = toolbox.call(name, std::move(arguments));
  if (!outcome) throw Refusal(200, Fault::InvalidParams, "Unknown tool: " + abbreviate(name, kLongestEcho));
  return {std::move(outcome->result), outcome->is_forbidden ? 403U : 200U, name};
}

Answer serve_legacy(const Toolbox& toolbox, const std::string& method, Value& params) {
  if (method == "ping") return {Value::object()};
  if (method != "initialize") return use_tools(toolbox, method, params, false);
  const std::string& asked = params["protocolVersion"].text();
  return {Value::object({{"protocolVersion", is_legacy(asked) ? asked : kLegacy.front()},
                         {"capabilities", capabilities()},
                         {"serverInfo", server_info()},
                         {"instructions", instructions()}})};
}

void require_header(const char* name, const std::optional<std::string>& header, const std::string& in_body) {
  if (header != in_body)
    throw Refusal(400, Fault::HeaderMismatch, fmt::format("The header {} is missing, or unlike the body.", name));
}

void check_modern(const std::string& method, const Value& params, const Routing* routing) {
  const Value& version = params["_meta"][kVersionKey];
  if (routing != nullptr && version.is_string())
    require_header("MCP-Protocol-Version", routing->version, version.text());
  const std::string asked = version.is_string()  ? version.text()
                            : routing != nullptr ? routing->version.value_or(kModern)
                                                 : kModern;
  if (asked != kModern) {
    throw Refusal(400, Fault::UnsupportedVersion, "Unsupported protocol version",
                  Value::object({{"supported", supported_versions()}, {"requested", abbreviate(asked, kLongestEcho)}}));
  }
  if (!version.is_string() || !params["_meta"][kCapabilitiesKey].is_object())
    throw Refusal(400, Fault::InvalidParams,
                  fmt::format("params._meta needs {} and {}.", kVersionKey, kCapabilitiesKey));
  if (routing == nullptr) return;
  require_header("Mcp-Method", routing->method, method);
  if (method == "tools/call") require_header("Mcp-Name", routing->name, params["name"].text());
}

Answer serve_modern(const Toolbox& toolbox, const std::string& method, Value& params) {
  Answer served = method == "server/discover" ? Answer{Value::object({{"supportedVersions", supported_versions()},
                                                                      {"capabilities", capabilities()},
                                                                      {"instructions", instructions()}})}
                                              : use_tools(toolbox, method, params, true);
  Value& result = *served.reply;
  if (method != "tools/call") {
    result.add("ttlMs", 0);  // an import adds tools
    result.add("cacheScope", "private");
  }
  result.add("resultType", "complete");
  result.add("_meta", Value::object({{kServerKey, server_info()}}));
  return served;
}

bool is_id(const Value& id) { return id.is_string() || (id.is_number() && Number(id.text()).is_integer()); }

Answer answer_one(const Toolbox& toolbox, Value& message, const Routing* routing) {
  const bool has_method = message["method"].is_string();
  const bool is_notification = has_method && message.find("id") == nullptr;
  const bool is_reply = !has_method && (message.find("result") != nullptr || message.find("error") != nullptr);
  if (is_notification || is_reply) return {std::nullopt, 202};
  const Value id = is_id(message["id"]) ? message["id"] : Value();
  try {
    if (!message["jsonrpc"].is_text("2.0") || !has_method || id.is_null())
      throw Refusal(400, Fault::InvalidRequest,
                    R"(A request needs "jsonrpc": "2.0", a method, and a string or integer id.)");
    const std::string method = message["method"].text();
    Value& params = message.slot("params");
    if (!params.is_null() && !params.is_object()) throw Refusal(400, Fault::InvalidParams, "params must be an object.");
    const bool is_modern = params["_meta"].find(kVersionKey) != nullptr || method == "server/discover" ||
                           (routing != nullptr && routing->version && !is_legacy(*routing->version));
    if (is_modern) check_modern(method, params, routing);
    Answer served = is_modern ? serve_modern(toolbox, method, params) : serve_legacy(toolbox, method, params);
    Value reply = Value::object({{"jsonrpc", "2.0"}, {"id", id}});
    reply.add("result", std::move(*served.reply));
    served.reply = std::move(reply);
    return served;
  } catch (const Refusal& refusal) {
    Value reply = error_reply(id, refusal.fault, refusal.what());
    if (!refusal.data.is_null()) reply.slot("error").add("data", refusal.data);
    return {std::move(reply), refusal.status};
  } catch (const std::exception& error) {
    return {error_reply(id, Fault::Internal, fmt::format("Internal error: {}", error.what())), 500};
  }
}

}  // namespace

Value error_reply(Value id, Fault fault, const std::string& message) {
  Value reply = Value::object({{"jsonrpc", "2.0"}});
  if (!id.is_null()) reply.add("id", std::move(id));
  reply.add("error", Value::object({{"code", static_cast<int>(fault)}, {"message", message}}));
  return reply;
}

Answer answer(const Toolbox& toolbox, std::string_view message, const Routing* routing) {
  constexpr std::size_t kLargestBatch = 100;
  std::unique_ptr<Source> source;
  Value parsed;
  try {
    source = source_from_bytes("<message>", message);
    parsed = parse_json(*source);
  } catch (const InputError& error) {
    return {error_reply({}, Fault::Parse, fmt::format("Parse error: {}", error.what())), 400};
  }
  if (parsed.items().empty()) return answer_one(toolbox, parsed, routing);
  // Only the revision 2025-03-26 has batches.
  if (parsed.items().size() > kLargestBatch)
    return {error_reply({}, Fault::InvalidRequest, fmt::format("A batch may hold {} messages.", kLargestBatch)), 400};
  Value replies;
  for (Value& item : parsed.edit_items()) {
    if (std::optional<Value> reply = answer_one(toolbox, item, routing).reply) replies.push(std::move(*reply));
  }
  return replies.is_null() ? Answer{std::nullopt, 202} : Answer{std::move(replies)};
}

}  // namespace coremodels::mcp
