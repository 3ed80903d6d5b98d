#pragma once

#include <string>

#include "core/text/value.hpp"

namespace coremodels {

// What an operation answers, in the two forms that a surface may ask for.
struct Report {
  Value json;
  std::string markdown;
  bool gate_held = true;
};

}  // namespace coremodels
