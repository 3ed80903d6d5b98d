#pragma once

#include <vector>

#include "core/audit/finding.hpp"
#include "core/model/estate.hpp"

namespace coremodels::sql::migrations {

// Adds the findings on the steps themselves, and points each other one at the statement that made its change.
void review(const Estate& before, const Estate& after, std::vector<Finding>& findings);

}  // namespace coremodels::sql::migrations
