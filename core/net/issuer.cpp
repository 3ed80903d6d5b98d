#include "core/net/issuer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "core/net/address.hpp"
#include "core/net/http.hpp"
#include "core/net/jws.hpp"
#include "core/text/base64.hpp"
#include "core/text/error.hpp"
#include "core/text/files.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"

namespace coremodels::oauth {
namespace {

constexpr std::chrono::seconds kFetchTime{5};
constexpr std::chrono::seconds kPauseBetweenFetches{2};
constexpr std::chrono::minutes kLifeOfKeys{10};
constexpr std::size_t kLargestDocument = std::size_t{1} << 20U;
constexpr double kSecondsOfClockSkew = 60;

Value object_in(const std::string& bytes) {
  try {
    const Value parsed = parse_stored_json(source_from_bytes("", bytes)->text());
    return parsed.is_object() ? parsed : Value();
  } catch (const InputError&) {
    return {};
  }
}

// RFC 7515, 4.1.11. No extension is known here, so any that is critical makes a token invalid.
bool needs_extension(const std::string& token) {
  std::string encoded = replace_all(replace_all(token.substr(0, token.find('.')), "-", "+"), "_", "/");
  encoded.append((4 - encoded.size() % 4) % 4, '=');
  const Value header = object_in(from_base64(encoded).value_or(""));
  return header.is_null() || header.find("crit") != nullptr;
}

// Null where the server has none.
Value fetch_document(const std::string& url, const std::string& ca_file) {
  const std::optional<http::Url> parts = http::parse_url(url);
  if (!http::is_private_channel(parts)) throw IssuerUnavailable(fmt::format("'{}' is no https URL", url));
  http::Request request{url, {"Accept: application/json"}, std::nullopt, kFetchTime, kLargestDocument, {}, ca_file};
  if (http::is_loopback(parts->host)) request.admits = http::is_loopback;
  const http::Reply reply = http::send(request);
  if (reply.status == 0) throw IssuerUnavailable(fmt::format("{}: {}", url, reply.failure));
  return reply.status == 200 ? object_in(reply.body) : Value();
}

// OpenID Connect appends its name to the issuer's path, and RFC 8414 puts its own before it.
std::vector<std::string> metadata_urls(std::string issuer) {
  if (issuer.ends_with('/')) issuer.pop_back();
  const std::size_t path = std::min(issuer.find('/', issuer.find("://") + 3), issuer.size());
  return {issuer + "/.well-known/openid-configuration",
          issuer.substr(0, path) + "/.well-known/oauth-authorization-server" + issuer.substr(path)};
}

bool fits(const Value& key, const std::string& key_id) { return key_id.empty() || key["kid"].is_text(key_id); }

std::optional<double> seconds_in(const Value& claim) {
  double seconds = 0;
  const std::string& text = claim.text();
  const bool is_read =
      claim.is_number() && std::from_chars(text.data(), text.data() + text.size(), seconds).ec == std::errc();
  return is_read ? std::optional(seconds) : std::nullopt;
}

Grant grant_of(const Value& claims, const std::string& issuer, const std::vector<std::string>& audiences) {
  const double now = std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
  const std::vector<std::string> meant =
      claims["aud"].is_string() ? std::vector{claims["aud"].text()} : claims["aud"].texts();
  if (!claims["iss"].is_text(issuer)) throw InvalidToken("The token is of another issuer.");
  if (std::find_first_of(meant.begin(), meant.end(), audiences.begin(), audiences.end()) == meant.end())
    throw InvalidToken("The token is meant for another audience.");
  if (seconds_in(claims["exp"]).value_or(0) <= now) throw InvalidToken("The token has expired, or has no expiry.");
  if (seconds_in(claims["nbf"]).value_or(0) > now + kSecondsOfClockSkew)
    throw InvalidToken("The token is not valid yet.");
  if (!claims["sub"].is_string() || claims["sub"].text().empty()) throw InvalidToken("The token names no subject.");
  // Entra ID and Okta say `scp`.
  const Value& scope = claims["scope"].is_null() ? claims["scp"] : claims["scope"];
  return {claims["sub"].text(), scope.is_string() ? split(scope.text(), ' ') : scope.texts()};
}

}  // namespace

Issuer::Issuer(std::string url, std::string ca_file) : url_(std::move(url)), ca_file_(std::move(ca_file)) {
  if (!http::is_private_channel(http::parse_url(url_)))
    throw InputError(fmt::format("The issuer '{}' is no https URL. Plain http is taken for loopback only.", url_));
  jws::load_library();
}

Grant Issuer::check(const std::string& token, const std::vector<std::string>& audiences) {
  const std::optional<jws::Header> header = jws::header_of(token);
  if (!header) throw InvalidToken("The token is no JWT with an RSA or ECDSA signature.");
  if (needs_extension(token)) throw InvalidToken("The token has a critical header that this server does not know.");
  const std::shared_ptr<const Keys> keys = keys_for(header->key_id);
  for (const Value& key : keys->all) {
    if (!fits(key, header->key_id)) continue;
    if (const std::optional<std::string> payload = jws::verified_payload(token, key))
      return grant_of(object_in(*payload), url_, audiences);
  }
  throw InvalidToken("The token is not signed by a key of the issuer.");
}

std::shared_ptr<const Issuer::Keys> Issuer::known_keys() {
  const std::scoped_lock lock(keys_mutex_);
  return keys_;
}

std::shared_ptr<const Issuer::Keys> Issuer::keys_for(const std::string& key_id) {
  std::shared_ptr<const Keys> keys = known_keys();
  const bool has_key = keys && std::ranges::any_of(keys->all, [&](const Value& key) { return fits(key, key_id); });
  if (has_key && Clock::now() < keys->fetched_at + kLifeOfKeys) return keys;
  std::unique_lock fetching(fetch_mutex_, std::try_to_lock);
  if (!fetching && has_key) return keys;  // a slow issuer holds up only those who need a new key
  if (!fetching) fetching.lock();
  if (Clock::now() >= next_fetch_) {
    try {
      auto fresh = std::make_shared<const Keys>(Keys{fetch_keys(), Clock::now()});
      const std::scoped_lock lock(keys_mutex_);
      keys_ = std::move(fresh);
    } catch (const IssuerUnavailable& error) {
      failure_ = error.what();
    }
    next_fetch_ = Clock::now() + kPauseBetweenFetches;
  }
  keys = known_keys();
  if (!keys) throw IssuerUnavailable(fmt::format("The issuer's keys could not be fetched: {}.", failure_));
  return keys;
}

std::vector<Value> Issuer::fetch_keys() const {
  for (const std::string& url : metadata_urls(url_)) {
    const Value metadata = fetch_document(url, ca_file_);
    if (metadata.is_null()) continue;
    if (!metadata["issuer"].is_text(url_))
      throw IssuerUnavailable(fmt::format("it calls itself '{}', and --issuer must too", metadata["issuer"].text()));
    const Value set = fetch_document(metadata["jwks_uri"].text(), ca_file_);
    if (!set["keys"].is_array()) throw IssuerUnavailable("its jwks_uri gives no key set");
    return set["keys"].items();
  }
  throw IssuerUnavailable("it publishes no metadata under /.well-known/");
}

}  // namespace coremodels::oauth
