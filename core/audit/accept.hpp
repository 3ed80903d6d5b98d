#pragma once

#include <string>
#include <vector>

#include "core/audit/connector.hpp"

namespace coremodels {

// Moves the subjects to what `fresh` says, or with none named all that differ. They keep what `annotate` set.
// Returns the findings that this settles, and refuses a subject that has none or would still have one.
std::vector<Finding> accept(const Connector& connector, Estate& governed, Estate fresh,
                            const std::vector<std::string>& subjects);

}  // namespace coremodels
