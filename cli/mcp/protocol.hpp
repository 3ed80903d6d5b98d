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
  UnsupportedVersion = -32022,
};

// The reply to one message, or to a batch. Notifications get none.
std::optional<Value> answer(const Toolbox& toolbox, std::string_view message);
Value error_reply(Value id, Fault fault, const std::string& message);

}  // namespace coremodels::mcp
