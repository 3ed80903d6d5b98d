#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

// libcurl is loaded at the first call of any of these: linking it would slow every start several times over.
namespace coremodels::http {

struct Request {
  std::string url;
  std::vector<std::string> headers;  // "Name: value"
  std::optional<std::string> body;   // with one it is a POST, and otherwise a GET
  std::chrono::seconds time_limit;
  std::size_t most_reply_bytes;  // after decompression
  // Is asked about each address before a socket to it is opened. With it no proxy is used, which would hide the
  // address.
  std::function<bool(const std::string& address)> admits{};
  std::string ca_file{};
};

struct Reply {
  std::string header(const std::string& name) const;  // empty if there is none

  long status = 0;  // 0: there was no whole reply, and `failure` says why
  std::string failure;
  std::map<std::string, std::string> headers;  // names in lower case
  std::string body;
};

// Follows no redirect.
Reply send(const Request& request);

// The parts that are no secret, as `send` will read them.
struct Url {
  std::string scheme;
  std::string host;  // an IPv6 address is in brackets
  std::string port;  // empty unless it is given
  std::string path;
};
std::optional<Url> parse_url(const std::string& text);
// Whether only the other end can read what is sent there: by https, or on loopback.
bool is_private_channel(const std::optional<Url>& url);
// Scheme, host and port, in one spelling.
std::string origin_of(const Url& url);
// Where a `Location` or a link leads from the URL that was asked for.
std::optional<std::string> resolve_url(const std::string& base, const std::string& reference);

// Seconds since 1970, for a date as headers have it.
std::optional<std::int64_t> parse_date(const std::string& text);

}  // namespace coremodels::http
