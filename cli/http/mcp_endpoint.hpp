#pragma once

#include "cli/http/message.hpp"
#include "cli/mcp/tool.hpp"

namespace coremodels::server {

// Stateless streamable HTTP, with plain JSON replies.
Response serve_mcp(const mcp::Host& host, const Request& request, const std::string& body);

}  // namespace coremodels::server
