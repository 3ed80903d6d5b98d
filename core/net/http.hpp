#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace coremodels::http {

struct Request {
  std::string url;
  std::vector<std::string> headers;  // "Name: value"
  std::string body;
  std::chrono::seconds time_limit;
  std::size_t most_reply_bytes;
};

struct Reply {
  long status = 0;  // 0: there was no whole reply, and `failure` says why
  std::string failure;
  std::map<std::string, std::string> headers;  // names in lower case
  std::string body;
};

// Follows no redirect. libcurl is loaded at the first call: linking it would slow every start several times over.
Reply post(const Request& request);

// Seconds since 1970, for a date as headers have it.
std::optional<std::int64_t> parse_date(const std::string& text);

}  // namespace coremodels::http
