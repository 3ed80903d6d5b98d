#include "core/text/digest.hpp"

#include <fmt/core.h>
#include <xxhash.h>

namespace coremodels {

std::string digest16(std::string_view text) { return fmt::format("{:016x}", XXH3_64bits(text.data(), text.size())); }

std::string digest32(std::string_view text) {
  const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace coremodels
