#pragma once

#include <string>
#include <vector>

#include "formats/sql/write/pieces.hpp"

namespace coremodels::sql {

// The constraints of a table or a domain that are no keys and are not about one column's shape.
std::vector<std::string> rules_of(Layout& layout, Pieces& pieces, Table& table);

}  // namespace coremodels::sql
