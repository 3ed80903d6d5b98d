#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/text/error.hpp"
#include "core/text/value.hpp"

namespace coremodels {

// What an operation answers, in the forms that a surface may ask for.
struct Report {
  Value json;
  std::string markdown{};
  bool gate_held = true;
  std::function<std::string(const std::string& format)> in_other_format{};
};

// What stands in place of `json` when an operation could not run.
Value failure_of(const std::vector<InputError>& errors);

}  // namespace coremodels
