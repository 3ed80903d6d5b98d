#pragma once

#include <string>
#include <vector>

#include "formats/sql/write/column_type.hpp"

namespace coremodels::sql {

struct Column {
  const Element* element = nullptr;
  std::string name;  // quoted
  ColumnType type;
};

// Tells the tally what the column's type carries, and returns the conditions that enforce what else they can.
// The portable style has none.
std::vector<std::string> enforce(const Column& column, const Schema& schema, const Dialect& dialect, Style style,
                                 Tally& tally);

}  // namespace coremodels::sql
