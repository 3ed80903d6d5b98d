#pragma once

#include <cstdint>

namespace coremodels {

// Who has to go on reading: a reader of the new schema old data (backward), the reverse (forward), or both. Where none
// was named it is both, but two everyday changes are let through.
enum class Compatibility : std::uint8_t { Unnamed, Full, Backward, Forward };

}  // namespace coremodels
