#include "connectors/live/transport.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "core/net/address.hpp"
#include "core/net/retry.hpp"
#include "core/text/files.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::live {
namespace {

constexpr int kRetries = 3;
constexpr std::size_t kLongestQuote = 300;

bool is_busy(const http::Reply& reply) { return reply.status == 429 || (reply.status >= 500 && reply.status != 501); }

std::string advice_for(const http::Reply& reply) {
  if (reply.status == 401) return " (the credential is missing, wrong or expired)";
  if (reply.status == 403) return " (the credential may not read this)";
  const std::optional<http::Seconds> asked = is_busy(reply) ? http::asked_wait(reply) : std::nullopt;
  return asked && asked->count() >= 1 ? fmt::format(" (try again in {:.0f} seconds)", asked->count()) : "";
}

// A value outlives the reply that it was read from.
void forget_places(Value& value) {
  value.where = {};
  if (value.is_array()) std::ranges::for_each(value.edit_items(), forget_places);
  if (!value.is_object()) return;
  for (Member& member : value.edit_members()) {
    member.where = {};
    forget_places(member.value);
  }
}

}  // namespace

http::Reply exchange(const Request& request, const Transfer& transfer, const http::Trust& trust) {
  const std::optional<http::Url> url = http::parse_url(request.url);
  if (!url || !http::is_private_channel(url))
    throw InputError(fmt::format("{} was not sent: its URL is invalid or not https. Plain http is for loopback only.",
                                 transfer.what));
  http::Request sent{request.url, {}, request.body, {}, transfer.most_bytes, {}, trust.ca_file};
  for (const auto& [name, value] : request.headers)
    sent.headers.push_back(value.empty() ? name + ";" : fmt::format("{}: {}", name, value));
  bool is_barred = false;
  if (!transfer.is_operators_choice && !http::is_trusted(*url, trust)) {
    sent.admits = [&](const std::string& address) { return !(is_barred = !http::is_public_address(address)); };
  } else if (http::is_loopback(url->host)) {
    sent.admits = http::is_loopback;  // and so no proxy sees plain http
  }
  for (int retries = 0;; ++retries) {
    const auto time_left = [&] { return transfer.deadline - std::chrono::steady_clock::now(); };
    sent.time_limit = std::chrono::ceil<std::chrono::seconds>(time_left());
    if (sent.time_limit.count() <= 0) throw Unreachable(fmt::format("{} failed: the call timed out.", transfer.what));
    http::Reply reply = http::send(sent);
    if (reply.status == 0) {
      throw Unreachable(fmt::format(
          "{} failed: {}.", transfer.what,
          is_barred ? "it leads to a host with no public address, which needs --allow-host" : reply.failure));
    }
    if (!is_busy(reply) || retries == kRetries) return reply;
    const http::Seconds wait = std::max(http::Seconds(0), http::asked_wait(reply).value_or(http::backoff(retries)));
    if (wait >= time_left()) return reply;
    std::this_thread::sleep_for(wait);
  }
}

std::optional<Value> json_in(const std::string& bytes, const Secrets& secrets) {
  try {
    const std::unique_ptr<Source> source = source_from_bytes("", bytes);
    Value parsed = parse_json(*source);
    forget_places(parsed);
    secrets.hide(parsed);
    return parsed;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::string refusal_in(const http::Reply& reply, const std::string& what, const Secrets& secrets) {
  // Of JSON and plain text only: a page may spell a secret in ways that are not looked for.
  const std::optional<Value> json = json_in(reply.body, secrets);
  const bool is_plain = lower_case(reply.header("content-type")).starts_with("text/plain") && is_utf8(reply.body);
  const std::string said = json ? compact_json(*json) : is_plain ? secrets.hidden_in(reply.body) : "";
  return fmt::format("{} was answered with HTTP {}{}{}{}", what, reply.status, advice_for(reply),
                     trim(said).empty() ? "." : ": ", printable(abbreviate(trim(said), kLongestQuote)));
}

}  // namespace coremodels::live
