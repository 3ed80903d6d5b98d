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

// For a comparison with another format, whose times end with their day unasked.
void drop_day_checks(Schema& schema);

}  // namespace coremodels::sql
