#pragma once

#include <string>
#include <vector>

#include "formats/sql/write/layout.hpp"

namespace coremodels::sql {

// Tells the tally what the column's type carries, and returns the conditions that enforce what else they can.
// The portable style has none.
std::vector<std::string> enforce(const Layout& layout, const Column& column);

}  // namespace coremodels::sql
