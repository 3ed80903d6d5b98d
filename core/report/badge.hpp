#pragma once

#include <string>

#include "core/text/value.hpp"

namespace coremodels {

// `verdict` has `errorCount` and `warningCount`, or is null where no audit was recorded.
std::string badge_svg(const std::string& label, const Value& verdict);

}  // namespace coremodels
