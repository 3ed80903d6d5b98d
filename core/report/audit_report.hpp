#pragma once

#include <string>
#include <vector>

#include "core/audit/audit.hpp"

namespace coremodels {

// Each has `markdown`, which fits a pull-request comment.
Value to_json(const Audit& audit);
Value to_json(const std::vector<Audit>& audits);  // one verdict on several estates
Value to_json(const Finding& finding);

}  // namespace coremodels
