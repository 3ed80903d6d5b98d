#include "formats/common/api/security.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/text/limits.hpp"
#include "core/text/strings.hpp"

namespace coremodels::api {
namespace {

using Way = std::set<std::string>;

std::string name_of(const Credential& credential, const std::set<std::string>& lasting) {
  const std::string name = credential.place == "header" ? lower_case(credential.name) : credential.name;
  const std::string wire(
      trim(fmt::format("{} {}{}", credential.type, name, credential.place.empty() ? "" : " in " + credential.place)));
  if (wire.empty()) return credential.scheme;
  return lasting.contains(credential.scheme) ? fmt::format("{} ({})", credential.scheme, wire) : wire;
}

// Each flow of a scheme is a way of its own.
std::vector<Way> ways_with(const std::vector<Credential>& together, const std::set<std::string>& lasting, Span where) {
  GrowthBudget budget;
  std::vector<Way> ways(1);
  for (const Credential& credential : together) {
    std::vector<std::string> names = collect(credential.flows, [&](const auto& flow) {
      return fmt::format("{} by {}", name_of(credential, lasting), flow.first);
    });
    if (names.empty()) names.push_back(name_of(credential, lasting));
    for (const Way& way : std::exchange(ways, {})) {
      for (const std::string& name : names) {
        budget.charge(way.size() + 1 + credential.scopes.size(), where);
        Way& wider = ways.emplace_back(way);
        wider.insert(name);
        for (const std::string& scope : credential.scopes) wider.insert("scope " + scope);
      }
    }
  }
  return ways;
}

std::map<std::string, std::set<std::string>> urls_by_flow(const Security& security) {
  std::map<std::string, std::set<std::string>> urls;
  for (const std::vector<Credential>& together : security.alternatives) {
    for (const Credential& credential : together) {
      for (const auto& [flow, url] : credential.flows) urls[flow].insert(url);
    }
  }
  return urls;
}

}  // namespace

Value ways_of(const Security& security, const std::set<std::string>& lasting) {
  std::set<Way> ways;
  if (security.alternatives.empty()) ways.emplace();
  for (const std::vector<Credential>& together : security.alternatives) {
    for (Way& way : ways_with(together, lasting, security.where)) ways.insert(std::move(way));
  }
  return Value::array(collect(ways, [](const Way& way) { return Value::strings({way.begin(), way.end()}); }));
}

bool is_tightened(const Value& before, const Value& after) {
  return std::ranges::any_of(before.items(), [&](const Value& held) {
    return std::ranges::none_of(
        after.items(), [&](const Value& needed) { return std::ranges::includes(held.texts(), needed.texts()); });
  });
}

std::string text_of_ways(const Value& ways) {
  return join(
      collect(ways.items(),
              [](const Value& way) { return way.items().empty() ? "no credentials" : join(way.texts(), " and "); }),
      ", or ");
}

Value token_urls_of(const Security& security, const Security& other) {
  const auto others = urls_by_flow(other);
  std::set<std::string> all;
  for (const auto& [flow, urls] : urls_by_flow(security)) {
    if (others.contains(flow)) all.insert(urls.begin(), urls.end());
  }
  return Value::strings({all.begin(), all.end()});
}

}  // namespace coremodels::api
