#pragma once

#include <optional>
#include <string>

#include "cli/http/message.hpp"
#include "cli/mcp/tool.hpp"
#include "core/net/issuer.hpp"

namespace coremodels::server {

// What the operator has settled.
struct SiteOptions {
  http::Trust trust;
  std::string public_url;
  std::optional<std::string> issuer;
  std::vector<std::string> audiences;  // with none, the public URL and its endpoints
  mcp::LiveConnectors connectors;
};

// Which paths there are, and who is let through to them. Threads may share it.
class Site {
 public:
  Site(Workspace workspace, SiteOptions options);

  Admission admit(const Request& request);

 private:
  void decide(const Request& request, Admission& admission);
  void require_own_origin(const Request& request) const;
  Response resource_metadata(const std::string& endpoint) const;
  // `endpoint` is the one whose metadata a refusal points to.
  Caller identify(const Request& request, const std::string& endpoint);
  mcp::Host host_for(Caller caller, MemberRole gravest) const;

  Workspace workspace_;
  SiteOptions options_;
  std::optional<oauth::Issuer> issuer_;
};

}  // namespace coremodels::server
