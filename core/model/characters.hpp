#pragma once

#include "core/model/schema.hpp"

namespace coremodels {

struct CharacterRange {
  char32_t least = 0;
  char32_t greatest = 0x10FFFF;
};

// Each character of a text that passes these facts is within it.
CharacterRange characters_allowed_by(const Facts& facts);

}  // namespace coremodels
