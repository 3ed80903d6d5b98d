#include "formats/common/api/description.hpp"

#include <fmt/core.h>

#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "core/transform/context.hpp"

namespace coremodels::api {
namespace {

// OpenAPI 2 has one flow to a scheme, and other names for two.
std::string flow_named(const std::string& name) {
  return name == "application" ? "clientCredentials" : name == "accessCode" ? "authorizationCode" : name;
}

std::string url_of(const Value& flow) {
  return flow[flow.find("tokenUrl") != nullptr ? "tokenUrl" : "authorizationUrl"].text();
}

}  // namespace

void read_heading(const Value& document, std::initializer_list<std::string_view> read, Schema& schema) {
  const Value& info = document["info"];
  schema.name = info["title"].text().empty() ? stem_of(document.where.source->name()) : info["title"].text();
  if (info["description"].is_string())
    schema.facts.emplace_back(Feature::Description, info["description"], info["description"].where);
  if (!info["version"].text().empty())
    schema.facts.emplace_back(Feature::Version, info["version"].text(), info["version"].where);
  if (Value rest = rest_of(info, {"title", "description", "version"}); !rest.members().empty())
    schema.facts.emplace_back(Feature::NativeNote, std::move(rest), info.where, "info");
  for (const Member& member : document.members()) {
    if (!is_one_of(member.key, read) && !is_one_of(member.key, {"info", "components"}))
      schema.facts.emplace_back(Feature::NativeNote, member.value, member.where, member.key);
  }
  for (const Member& member : document["components"].members()) {
    const std::string key = std::string(kComponents) + member.key;
    if (!is_one_of(key, read)) schema.facts.emplace_back(Feature::NativeNote, member.value, member.where, key);
  }
}

Credential credential_of(std::string scheme, const Value* definition, const Value& scopes) {
  Credential credential{.scheme = std::move(scheme), .scopes = scopes.texts()};
  if (definition == nullptr) return credential;
  const Value& defined = *definition;
  const bool is_basic = defined["type"].is_text("basic");
  credential.type = is_basic ? "http" : defined["type"].text();
  if (credential.type == "http") {
    credential.name = is_basic ? "basic" : lower_case(defined["scheme"].text());
  } else if (is_one_of(credential.type, {"apiKey", "httpApiKey"})) {
    credential.place = defined["in"].text();
    credential.name = defined["name"].text();
  }
  if (defined["flow"].is_string()) credential.flows.emplace_back(flow_named(defined["flow"].text()), url_of(defined));
  for (const Member& flow : defined["flows"].members()) {
    if (!flow.key.starts_with("x-")) credential.flows.emplace_back(flow.key, url_of(flow.value));
  }
  if (defined["openIdConnectUrl"].is_string())
    credential.flows.emplace_back("discovery", defined["openIdConnectUrl"].text());
  return credential;
}

void require(const Value& part, Value::Kind kind, std::string_view what) {
  if (part.kind() == kind || (part.text().empty() && part.items().empty() && part.members().empty())) return;
  throw InputError(part.where, fmt::format("{} must be {}, not {}.", what, describe(kind), describe(part.kind())));
}

}  // namespace coremodels::api
