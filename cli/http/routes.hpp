#pragma once

#include <optional>
#include <string>

#include "cli/http/message.hpp"
#include "cli/mcp/tool.hpp"

// The REST routes: the tools' arguments in, and the command line's whole result out.
namespace coremodels::server {

struct Route {
  std::string method;
  std::string pattern;
  MemberRole role;
  Value input_schema;  // with the parts of the path
  std::function<Value(const mcp::Call&)> run;
  std::string content_type{};  // of a result that is text
};

struct RouteMatch {
  // The path, with only those of the caller's parts that are well formed.
  std::string logged() const;

  const Route& route;
  std::string vendor{};
  std::string project{};
};

std::optional<RouteMatch> find_route(const std::string& path);
void require_role(const RouteMatch& match, const mcp::Host& host);
Response serve_route(const RouteMatch& match, const mcp::Host& host, const Request& request, const std::string& body);

}  // namespace coremodels::server
