#include "core/net/fetch.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/net/address.hpp"
#include "core/net/http.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::http {
namespace {

constexpr std::chrono::seconds kTimeLimit{60};
constexpr std::size_t kMostBytes = std::size_t{256} << 20U;
constexpr std::size_t kLongestShownUrl = 500;

std::string shown(const Url& url) {
  return abbreviate(fmt::format("{}://{}{}{}{}", url.scheme, url.host, url.port.empty() ? "" : ":", url.port, url.path),
                    kLongestShownUrl);
}

}  // namespace

bool is_trusted(const Url& url, const Trust& trust) {
  const std::string host = lower_case(url.host);
  const std::string with_port = host + ":" + (url.port.empty() ? "443" : url.port);
  return std::ranges::any_of(trust.hosts, [&](const std::string& given) {
    const std::string trusted = lower_case(given);
    return trusted == host || trusted == with_port || "[" + trusted + "]" == host;
  });
}

Fetched fetch(std::string_view artifact, const std::string& url, const Trust& trust) {
  const std::optional<Url> parts = parse_url(url);
  // Nothing tells which part of an invalid URL is the secret.
  const std::string shown_url = parts ? shown(*parts) : "an invalid URL";
  const auto problem = [&](std::string_view verb, const std::string& cause) {
    return Fetched{shown_url, "", fmt::format("{} to fetch '{}' from {}: {}", verb, artifact, shown_url, cause)};
  };
  if (!parts || parts->scheme != "https") return problem("Refused", "only https URLs are allowed");

  std::vector<std::string> refused;
  bool has_admitted = false;
  const auto admits = [&](const std::string& address) {
    if (is_trusted(*parts, trust) || is_public_address(address)) return has_admitted = true;
    refused.push_back(address);
    return false;
  };
  Reply reply = send({url, {}, std::nullopt, kTimeLimit, kMostBytes, admits, trust.ca_file});
  if (!has_admitted && !refused.empty()) {
    return problem("Refused", fmt::format("host resolves to a non-public address ({})",
                                          *std::min_element(refused.begin(), refused.end())));
  }
  if (reply.status == 0) return problem("Failed", reply.failure);
  if (reply.status / 100 == 3) return problem("Refused", fmt::format("redirects are disabled (HTTP {})", reply.status));
  if (reply.status != 200) return problem("Failed", fmt::format("the server answered HTTP {}", reply.status));
  return {shown_url, std::move(reply.body)};
}

}  // namespace coremodels::http
