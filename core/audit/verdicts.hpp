#pragma once

#include <string>
#include <vector>

#include "core/audit/finding.hpp"
#include "core/compare/compare.hpp"

namespace coremodels {

// With the severity that protects those who read the data.
Finding finding_for(Change change);
// Every code that is no vendor's rule.
std::vector<std::string> common_codes();

}  // namespace coremodels
