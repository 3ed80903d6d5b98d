#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/audit/audit.hpp"

// The reports that CI systems read themselves.
namespace coremodels {

std::string sarif_report(const std::vector<Audit>& audits);
// A finding of `fail_on` or graver is a failed test, so that the tests agree with the exit status.
std::string junit_report(const std::vector<Audit>& audits, std::optional<Severity> fail_on);
std::string github_annotations(const std::vector<Audit>& audits);
std::string gitlab_code_quality(const std::vector<Audit>& audits);

}  // namespace coremodels
