#pragma once

#include "cli/operations/gate.hpp"

// The parts of `diff`, for a caller that gives one verdict on several.
namespace coremodels {

Audit compare_schemas(const std::string& title, const std::vector<FileVersions>& files, Compatibility mode,
                      const std::string& rules);
Audit compare_estates(const std::string& title, const std::vector<EstateVersions>& estates);
// Applies the waivers and severities. Of several, each has its estate's name for a title.
Report report_on_diffs(std::vector<Audit> diffs, Gate gate, bool is_one_estate);

}  // namespace coremodels
