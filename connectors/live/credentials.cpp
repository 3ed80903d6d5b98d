#include "connectors/live/credentials.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "connectors/live/template.hpp"
#include "core/net/uri.hpp"
#include "core/text/base64.hpp"
#include "core/text/json.hpp"
#include "core/text/number.hpp"
#include "core/text/strings.hpp"
#include "formats/common/api/description.hpp"

namespace coremodels::live {
namespace {

constexpr const char* kAuthConfig = "x-airbyte-auth-config";

const std::vector<std::string>& own_names() {
  static const std::vector<std::string> names{"token",     "api_key",       "username",      "password",
                                              "client_id", "client_secret", "refresh_token", "access_token"};
  return names;
}

api::Credential kind_of(const Value& scheme) { return api::credential_of("", &scheme, {}); }

// Whether the credentials are those that Airbyte's keys ask for in this scheme.
bool fits_auth_config(const Value& config, const Texts& credentials) {
  const auto is_given = [&](const Value& name) { return credentials.contains(name.text()); };
  const auto is_wanted = [&](const auto& credential) { return config["properties"].find(credential.first) != nullptr; };
  return std::ranges::all_of(config["required"].items(), is_given) && std::ranges::all_of(credentials, is_wanted);
}

// A user's name is in the rows that the user reads, and hiding it would spoil them. With no password it is the secret.
void remember_secrets(const Settings& settings, Secrets& secrets) {
  const auto names_someone = [](const auto& secret) {
    return is_one_of(secret.first, {"username", "email", "account_id", "account_sid"});
  };
  const bool has_real_secret = std::ranges::any_of(
      settings.secrets, [&](const auto& one) { return !names_someone(one) && one.second.size() >= kShortestSecret; });
  for (const auto& secret : settings.secrets) {
    if (has_real_secret && names_someone(secret)) continue;
    secrets.add(secret.second);
    // A key may be given with the word that goes before it.
    if (secret.first != "password") secrets.add(secret.second.substr(secret.second.find(' ') + 1));
  }
}

std::string basic_header(const std::string& user, const std::string& password, Secrets& secrets) {
  const std::string pair = to_base64(user + ":" + password);
  secrets.add(pair.substr(0, pair.find('=')));
  return "Basic " + pair;
}

// A link to a next page may have the key already.
void set_in_query(std::string& url, const std::string& name, const std::string& value) {
  url = url.substr(0, url.find('#'));
  const std::size_t mark = std::min(url.find('?'), url.size());
  std::vector<std::string> parts = mark < url.size() ? split(url.substr(mark + 1), '&') : std::vector<std::string>();
  std::erase_if(parts,
                [&](const std::string& part) { return percent_decoded(part.substr(0, part.find('='))) == name; });
  parts.push_back(form_encoded({{name, value}}));
  url = url.substr(0, mark) + "?" + join(parts, "&");
}

}  // namespace

Credentials::Credentials(const Settings& settings, const Definition& definition, const http::Trust& trust,
                         Secrets& secrets)
    : settings_(settings), definition_(definition), trust_(trust), secrets_(secrets), values_(settings.credentials) {
  remember_secrets(settings, secrets);
  if (values_.empty()) return;
  choose_scheme();
  for (const Member& mapped : scheme_[kAuthConfig]["auth_mapping"].members()) {
    if (!fits_auth_config(scheme_[kAuthConfig], settings.credentials)) break;
    values_[mapped.key] = fill_in(mapped.value.text(), "${", "}", [&](const std::string& name) {
      return settings.credentials.contains(name) ? settings.credentials.at(name) : "";
    });
  }
  const std::string type = kind_of(scheme_).type;
  if (type == "apiKey" && !given("api_key").empty()) {
    add_key(scheme_, given("api_key"));
  } else if (!given("username").empty()) {
    add_basic();
  } else {
    access_token_ = given("token").empty() ? given("access_token") : given("token");
  }
  if (keys_.empty() && access_token_.empty() && !can_ask_for_token()) {
    throw InputError(
        given("api_key").empty()
            ? "The credentials are not whole. Give token; api_key; username and password; or client_id with "
              "client_secret or refresh_token."
            : "The description has no apiKey scheme that says where api_key goes. For a bearer token, give `token`.");
  }
}

std::string Credentials::given(const std::string& name) const {
  const auto found = values_.find(name);
  return found != values_.end() ? found->second : "";
}

void Credentials::choose_scheme() {
  const std::vector<Member>& schemes = definition_.security_schemes.members();
  const auto choose = [&](const auto& wanted) {
    const Member* found = find_where(schemes, [&](const Member& one) { return wanted(one.value); });
    if (found != nullptr) scheme_ = found->value;
    return found != nullptr;
  };
  const auto fits = [&](const Value& scheme) { return fits_auth_config(scheme[kAuthConfig], values_); };
  // A lone access token fits both an OAuth scheme and a bearer one, and is sent alike.
  if (choose(fits)) return;

  std::vector<std::string> known = own_names();
  for (const Member& scheme : schemes) {
    if (kind_of(scheme.value).type != "apiKey" || std::ranges::count(known, scheme.key) > 0) continue;
    known.push_back(scheme.key);
    if (values_.contains(scheme.key)) add_key(scheme.value, values_[scheme.key]);
  }
  for (const auto& [name, value] : values_) {
    if (std::ranges::count(known, name) > 0) continue;
    std::string others;
    for (const Member& scheme : schemes) {
      const auto names = collect<std::string>(scheme.value[kAuthConfig]["properties"].members(), &Member::key);
      if (!names.empty()) others += fmt::format(" Or, together: {}.", join(names, ", "));
    }
    throw InputError(
        fmt::format("The credential '{}' fits no way to authenticate. Use: {}.{}", name, join(known, " | "), others));
  }
  const std::string type = values_.contains("api_key") ? "apiKey" : can_ask_for_token() ? "oauth2" : "";
  const auto is_of_type = [&](const Value& scheme) { return kind_of(scheme).type == type; };
  // A key in a URL ends up in logs, so a header comes first.
  if (!choose([&](const Value& scheme) { return is_of_type(scheme) && scheme["in"].is_text("header"); }))
    choose(is_of_type);
}

void Credentials::add_key(const Value& scheme, const std::string& value) {
  keys_.push_back({scheme["in"].text(), scheme["name"].text(), value});
}

void Credentials::add_basic() {
  keys_.push_back({"header", "Authorization", basic_header(given("username"), given("password"), secrets_)});
}

bool Credentials::sets(const Parameter& parameter) const {
  const auto is_named = [&](const std::string& name) { return lower_case(name) == lower_case(parameter.name); };
  const auto is_it = [&](const Key& key) {
    using enum Parameter::Place;
    return is_named(key.name) && parameter.place == (key.place == "query"    ? Query
                                                     : key.place == "cookie" ? Cookie
                                                                             : Header);
  };
  return std::ranges::any_of(keys_, is_it) ||
         (parameter.place == Parameter::Place::Header &&
          std::ranges::any_of(scheme_[kAuthConfig]["additional_headers"].members(), is_named, &Member::key));
}

std::string Credentials::sign(Request& request, const std::string& base_url, Deadline deadline) {
  const std::scoped_lock lock(mutex_);
  if (can_ask_for_token() && (access_token_.empty() || std::chrono::steady_clock::now() >= token_end_))
    ask_for_token(base_url, deadline);
  if (!access_token_.empty()) request.set_header("Authorization", "Bearer " + access_token_);
  for (const Key& key : keys_) {
    if (key.place == "query") {
      set_in_query(request.url, key.name, key.value);
    } else if (key.place == "cookie") {
      const auto* others = find_where(request.headers, [](const auto& one) { return one.first == "Cookie"; });
      request.set_header("Cookie", (others != nullptr ? others->second + "; " : "") + key.name + "=" + key.value);
    } else {
      request.set_header(key.name, key.value);
    }
  }
  for (const Member& header : scheme_[kAuthConfig]["additional_headers"].members()) {
    request.set_header(header.key, fill_in(header.value.text(), "{{", "}}", [&](const std::string& name) {
                         return name == "access_token" ? access_token_ : given(name);
                       }));
  }
  return access_token_;
}

bool Credentials::forget(const std::string& access_token) {
  const std::scoped_lock lock(mutex_);
  if (!can_ask_for_token()) return false;
  if (access_token == access_token_) access_token_.clear();
  return true;
}

std::string Credentials::token_url(const std::string& base_url) const {
  const bool refreshes = !given("refresh_token").empty();
  std::string url = settings_.token_url;
  for (const Member& flow : scheme_["flows"].members()) {
    const Value& named = flow.value[refreshes && flow.value["refreshUrl"].is_string() ? "refreshUrl" : "tokenUrl"];
    const bool is_its_flow = flow.key == (refreshes ? "authorizationCode" : "clientCredentials");
    if (settings_.token_url.empty() && named.is_string() && (url.empty() || is_its_flow)) url = named.text();
  }
  if (url.empty()) url = scheme_["tokenUrl"].text();
  if (url.empty()) throw InputError("The description names no token URL, so the connector needs `token_url`.");
  const std::vector<Value>& servers = definition_.servers.items();
  url = with_variables(url, settings_.variables, servers.empty() ? Value() : servers.front()["variables"]);
  return http::resolve_url(base_url + (base_url.ends_with('/') ? "" : "/"), url).value_or("");
}

Request Credentials::token_request(const std::string& url, bool is_basic) const {
  const bool refreshes = !given("refresh_token").empty();
  Pairs fields{{"grant_type", refreshes ? "refresh_token" : "client_credentials"}};
  std::set<std::string> scopes(settings_.scopes.begin(), settings_.scopes.end());
  for (const Entity& entity : definition_.entities) {
    for (const auto& [verb, endpoint] : entity.endpoints) {
      if (settings_.scopes.empty() && !refreshes) scopes.insert(endpoint.scopes.begin(), endpoint.scopes.end());
    }
  }
  if (!scopes.empty()) fields.emplace_back("scope", join({scopes.begin(), scopes.end()}, " "));
  for (const char* name : {"refresh_token", "client_id", "client_secret"}) {
    if (!given(name).empty() && (!is_basic || name == std::string_view("refresh_token")))
      fields.emplace_back(name, given(name));
  }
  Request request{url,
                  {{"Accept", "application/json"}, {"Content-Type", "application/x-www-form-urlencoded"}},
                  form_encoded(fields)};
  if (is_basic)
    request.set_header("Authorization", basic_header(percent_encoded(given("client_id")),
                                                     percent_encoded(given("client_secret")), secrets_));
  if (scheme_["x-airbyte-token-refresh"]["body_format"].is_text("json")) {
    request.set_header("Content-Type", "application/json");
    request.body = compact_json(Value::object(collect(fields, [](const auto& one) {
      return Member{one.first, one.second};
    })));
  }
  return request;
}

// RFC 6749 has the client's secret in the body or in a header. Where the description does not say, both are tried.
void Credentials::ask_for_token(const std::string& base_url, Deadline deadline) {
  const Transfer transfer{"The request for an OAuth token", deadline};
  const std::string url = token_url(base_url);
  const Value& style = scheme_["x-airbyte-token-refresh"]["auth_style"];
  http::Reply reply = exchange(token_request(url, style.is_text("basic")), transfer, trust_);
  if ((reply.status == 400 || reply.status == 401) && style.is_null() && !given("client_secret").empty())
    reply = exchange(token_request(url, true), transfer, trust_);
  if (reply.status != 200) throw InputError(refusal_in(reply, transfer.what, secrets_));
  const Value granted = json_in(reply.body, Secrets()).value_or(Value());
  for (const char* name : {"access_token", "refresh_token", "id_token"}) secrets_.add(granted[name].text());
  if (granted["access_token"].text().empty()) throw InputError(transfer.what + " was answered with no access_token.");
  access_token_ = granted["access_token"].text();
  if (!granted["refresh_token"].text().empty() && !given("refresh_token").empty())
    values_["refresh_token"] = granted["refresh_token"].text();
  // A tenth early, so that it does not end on its way.
  const std::optional<std::int32_t> seconds = parse_integer<std::int32_t>(granted["expires_in"].text());
  token_end_ = seconds ? std::chrono::steady_clock::now() + std::chrono::milliseconds(900) * *seconds : Deadline::max();
}

}  // namespace coremodels::live
