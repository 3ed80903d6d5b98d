#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/net/http.hpp"

// The guarded GET of an artifact from a URL that a caller chose.
namespace coremodels::http {

// What the operator vouches for. No caller adds to it.
struct Trust {
  std::vector<std::string> hosts;  // HOST or HOST:PORT, which may then have any address
  std::string ca_file;
};

bool is_trusted(const Url& url, const Trust& trust);

struct Fetched {
  std::string shown_url;  // with no user, password or query
  std::string bytes{};
  std::string problem{};  // empty if it was fetched
};

Fetched fetch(std::string_view artifact, const std::string& url, const Trust& trust);

}  // namespace coremodels::http
