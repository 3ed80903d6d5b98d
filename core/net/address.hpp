#pragma once

#include <string>

namespace coremodels::http {

// Whether an IPv4 or IPv6 address, as text, is one of the public internet. Any other text is not.
bool is_public_address(const std::string& address);
// For an address, in brackets or not, or the name localhost.
bool is_loopback(const std::string& host);

}  // namespace coremodels::http
