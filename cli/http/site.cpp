#include "cli/http/site.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/http/mcp_endpoint.hpp"
#include "cli/http/routes.hpp"
#include "core/net/address.hpp"
#include "core/net/http.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::server {
namespace {

constexpr const char* kScope = "mcp";
constexpr std::string_view kMetadata = "/.well-known/oauth-protected-resource";
constexpr const char* kPublicEndpoint = "/mcp";
constexpr const char* kAdminEndpoint = "/mcp-admin";

void require_method(const Request& request, const std::string& method) {
  if (request.method == method || (method == "GET" && request.method == "HEAD")) return;
  throw Refusal(405, fmt::format("This path takes {}.", method), {{"Allow", method == "GET" ? "GET, HEAD" : method}});
}

// The paths in the configuration are the operator's, and no caller may have them read.
Workspace without_files(Workspace workspace) {
  workspace.graph.spaces.clear();
  for (Configuration::Estate& estate : workspace.configuration.estates) {
    estate.artifacts.clear();
    estate.includes.clear();
  }
  return workspace;
}

}  // namespace

Site::Site(Workspace workspace, SiteOptions options)
    : workspace_(without_files(std::move(workspace))), options_(std::move(options)) {
  if (options_.issuer) issuer_.emplace(*options_.issuer, options_.trust.ca_file);
  // The roles are the boundary, not the endpoints, so a token for one is good for all.
  const std::string& url = options_.public_url;
  if (options_.audiences.empty()) options_.audiences = {url, url + "/", url + kPublicEndpoint, url + kAdminEndpoint};
}

Admission Site::admit(const Request& request) {
  Admission admission;
  try {
    decide(request, admission);
  } catch (const Refusal& refusal) {
    admission.response = refusal.response();
  } catch (const oauth::IssuerUnavailable& error) {
    admission.response = Refusal(503, "The token cannot be checked now.", {{"Retry-After", "5"}}).response();
    admission.response.note = printable(error.what());
  }
  return admission;
}

void Site::decide(const Request& request, Admission& admission) {
  std::string path = request.path;
  if (path.size() > 1 && path.ends_with('/')) path.pop_back();
  const bool is_mcp = is_one_of(path, {kPublicEndpoint, kAdminEndpoint});
  const bool is_metadata = issuer_ && path.starts_with(kMetadata) &&
                           is_one_of(path.substr(kMetadata.size()), {"", kPublicEndpoint, kAdminEndpoint});
  const std::optional<RouteMatch> match = find_route(path);
  if (!match && !is_mcp && !is_metadata && path != "/healthz") throw Refusal(404, "There is nothing at this path.");
  admission.route = match ? match->logged() : path;
  require_own_origin(request);
  if (!match && !is_mcp) {
    require_method(request, "GET");
    admission.response = is_metadata ? resource_metadata(path.substr(kMetadata.size()))
                                     : json_response(Value::object({{"status", "ok"}}));
    return;
  }

  Caller caller = identify(request, is_mcp ? path : "");
  admission.caller = caller.subject;
  require_method(request, match ? match->route.method : "POST");
  if (lower_case(request.header("content-encoding").value_or("identity")) != "identity")
    throw Refusal(415, "Send the body as it is, with no Content-Encoding.");
  mcp::Host host = host_for(std::move(caller), path == kPublicEndpoint ? MemberRole::Viewer : MemberRole::Admin);
  if (match) require_role(*match, host);
  admission.serve = [match, request, granted = std::move(host)](const std::string& body) {
    return match ? serve_route(*match, granted, request, body) : serve_mcp(granted, request, body);
  };
}

void Site::require_own_origin(const Request& request) const {
  const std::optional<std::string> header = request.header("origin");
  if (!header) return;
  const std::optional<http::Url> origin = http::parse_url(*header);
  const std::optional<http::Url> own = http::parse_url(options_.public_url);
  const bool is_own = origin && own &&
                      (http::origin_of(*origin) == http::origin_of(*own) ||
                       (http::is_loopback(origin->host) && http::is_loopback(own->host)));
  if (!is_own) throw Refusal(403, "Requests from this Origin are not served.");
}

// RFC 9728.
Response Site::resource_metadata(const std::string& endpoint) const {
  return json_response(Value::object({{"resource", options_.public_url + endpoint},
                                      {"resource_name", "coremodels"},
                                      {"authorization_servers", Value::array({issuer_->url()})},
                                      {"scopes_supported", Value::array({kScope})},
                                      {"bearer_methods_supported", Value::array({"header"})}}));
}

Caller Site::identify(const Request& request, const std::string& endpoint) {
  const auto refusal = [&](unsigned status, std::string_view error, const std::string& message) {
    std::string challenge = issuer_ ? fmt::format(R"(Bearer resource_metadata="{}{}{}", scope="{}")",
                                                  options_.public_url, kMetadata, endpoint, kScope)
                                    : R"(Bearer realm="coremodels")";
    if (!error.empty()) challenge += fmt::format(R"(, error="{}", error_description="{}")", error, message);
    return Refusal(status, message, {{"WWW-Authenticate", challenge}});
  };
  const std::string header = request.header("authorization").value_or("");
  const std::size_t space = std::min(header.find(' '), header.size());
  const std::string token(trim(std::string_view(header).substr(space)));
  if (lower_case(header.substr(0, space)) != "bearer" || token.empty())
    throw refusal(401, "", "Send a token in the header `Authorization: Bearer TOKEN`.");
  if (token.find_first_of(" ,") != std::string::npos) throw refusal(400, "invalid_request", "Send one token.");

  if (!issuer_ || looks_like_own_token(token)) {
    if (std::optional<Caller> caller = caller_with_token(workspace_.graph, token)) return std::move(*caller);
    throw refusal(401, "invalid_token", "The token is unknown, has expired, or was revoked.");
  }
  try {
    const oauth::Grant grant = issuer_->check(token, options_.audiences);
    if (std::find(grant.scopes.begin(), grant.scopes.end(), kScope) == grant.scopes.end())
      throw refusal(403, "insufficient_scope", fmt::format("The token lacks the scope {}.", kScope));
    return caller_named(workspace_.graph, grant.subject);
  } catch (const oauth::InvalidToken& error) {
    throw refusal(401, "invalid_token", error.what());
  }
}

mcp::Host Site::host_for(Caller caller, MemberRole gravest) const {
  return {gravest, Access(options_.trust, {}), [this] { return workspace_; }, std::move(caller), options_.connectors};
}

}  // namespace coremodels::server
