#pragma once

#include <string>

#include "core/audit/audit.hpp"

namespace coremodels {

// Errors first, long lists folded, and short enough for a pull-request comment.
std::string to_markdown(const Audit& audit);
Value to_json(const Audit& audit);

}  // namespace coremodels
