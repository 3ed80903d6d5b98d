#pragma once

#include "core/transform/domains.hpp"
#include "formats/sql/read/expression.hpp"

namespace coremodels::sql {

// A check that only keeps a column's times within a day, where the type takes more.
struct DayCheck {
  std::string column;
  Period period{INT64_MIN, INT64_MAX};
};

// `condition` is a normal expression.
std::optional<DayCheck> day_check_in(const Expression& condition);

}  // namespace coremodels::sql
