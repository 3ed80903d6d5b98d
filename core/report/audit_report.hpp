#pragma once

#include <string>
#include <vector>

#include "core/audit/audit.hpp"
#include "core/report/audit_markdown.hpp"

namespace coremodels {

// Each has `markdown`, which fits a pull-request comment.
Value to_json(const Audit& audit, std::size_t markdown_room = kRoomInComment);
Value to_json(const std::vector<Audit>& audits);  // one verdict on several estates
Value to_json(const Finding& finding);

}  // namespace coremodels
