#pragma once

#include <string>
#include <string_view>

namespace coremodels {

// XXH3, whose output is frozen: stored ids and fingerprints depend on it.
std::string digest16(std::string_view text);  // 16 hex digits
std::string digest32(std::string_view text);  // 32 hex digits

}  // namespace coremodels
