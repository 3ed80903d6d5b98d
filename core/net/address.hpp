#pragma once

#include <string>

namespace coremodels::http {

// Whether an IPv4 or IPv6 address, as text, is one of the public internet. Any other text is not.
bool is_public_address(const std::string& address);

}  // namespace coremodels::http
