#pragma once

#include <string>
#include <vector>

#include "formats/sql/write/pieces.hpp"

namespace coremodels::sql {

struct ColumnText {
  std::string definition;           // all that follows the name, but for the comment and the checks
  std::vector<std::string> checks;  // each a constraint
};

// For a column of a table or of a composite type, or for the one of a domain.
ColumnText define_column(Layout& layout, Pieces& pieces, const Table& table, Column& column);

// Decides which columns the server numbers.
void choose_counters(const Layout& layout, Table& table);

}  // namespace coremodels::sql
