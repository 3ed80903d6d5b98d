#pragma once

#include <optional>
#include <string>

#include "cli/http/message.hpp"
#include "cli/mcp/tool.hpp"
#include "core/net/issuer.hpp"

namespace coremodels::server {

// Which paths there are, and who is let through to them. Threads may share it.
class Site {
 public:
  Site(Workspace workspace, http::Trust trust, std::string public_url, const std::optional<std::string>& issuer);

  Admission admit(const Request& request);

 private:
  void decide(const Request& request, Admission& admission);
  void require_own_origin(const Request& request) const;
  Response resource_metadata(const std::string& endpoint) const;
  // `endpoint` is the one whose metadata a refusal points to.
  Caller identify(const Request& request, const std::string& endpoint);
  mcp::Host host_for(Caller caller, MemberRole gravest) const;

  Workspace workspace_;
  http::Trust trust_;
  std::string public_url_;
  std::optional<oauth::Issuer> issuer_;
};

}  // namespace coremodels::server
