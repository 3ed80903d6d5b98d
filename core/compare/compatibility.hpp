#pragma once

#include <cstdint>

namespace coremodels {

// Who has to go on reading: a reader of the new schema old data (backward), the reverse (forward), or both.
enum class Compatibility : std::uint8_t { Full, Backward, Forward };

}  // namespace coremodels
