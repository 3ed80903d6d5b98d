#pragma once

#include <string>
#include <vector>

#include "core/audit/audit.hpp"

namespace coremodels {

// Both put errors first, fit a pull-request comment, and say what they left out for that.
std::string to_markdown(const Audit& audit);
std::string to_markdown(const std::vector<Audit>& audits);

std::size_t count_all(const std::vector<Audit>& audits, Severity severity);
// "🟡 **0 errors · 1 warnings · 2 info**"
std::string headline(std::size_t errors, std::size_t warnings, std::size_t infos);

}  // namespace coremodels
