#pragma once

#include <optional>
#include <string>

#include "cli/mcp/toolbox.hpp"

// JSON-RPC and MCP, in both eras and on any transport. No state passes from one message to the next.
namespace coremodels::mcp {

enum class Fault : std::int16_t {
  Parse = -32700,
  InvalidRequest = -32600,
  UnknownMethod = -32601,
  InvalidParams = -32602,
  Internal = -32603,
  HeaderMismatch = -32020,
  UnsupportedVersion = -32022,
};

// What the headers of an HTTP request say of its message.
struct Routing {
  std::optional<std::string> version;
  std::optional<std::string> method;
  std::optional<std::string> name;
};

struct Answer {
  std::optional<Value> reply;  // notifications get none
  unsigned status = 200;       // for HTTP
  std::string tool{};          // the one that was run
};

// To one message, or to a batch.
Answer answer(const Toolbox& toolbox, std::string_view message, const Routing* routing = nullptr);
// An id that could not be read is null here, and is left out.
Value error_reply(Value id, Fault fault, const std::string& message);

}  // namespace coremodels::mcp
