#include "cli/http/mcp_endpoint.hpp"

#include "cli/mcp/protocol.hpp"
#include "core/text/base64.hpp"

namespace coremodels::server {
namespace {

// A name that no header could hold comes as `=?base64?...?=`.
std::optional<std::string> decoded(std::optional<std::string> value) {
  constexpr std::string_view kStart = "=?base64?";
  constexpr std::string_view kEnd = "?=";
  if (!value || !value->starts_with(kStart) || !std::string_view(*value).substr(kStart.size()).ends_with(kEnd))
    return value;
  return from_base64(value->substr(kStart.size(), value->size() - kStart.size() - kEnd.size()));
}

}  // namespace

Response serve_mcp(const mcp::Host& host, const Request& request, const std::string& body) {
  const mcp::Routing routing{request.header("mcp-protocol-version"), request.header("mcp-method"),
                             decoded(request.header("mcp-name"))};
  const mcp::Answer answer = mcp::answer(mcp::Toolbox(host), body, &routing);
  Response response = answer.reply ? json_response(*answer.reply, answer.status) : Response{answer.status};
  response.note = answer.tool;
  return response;
}

}  // namespace coremodels::server
