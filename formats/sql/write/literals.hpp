#pragma once

#include <optional>
#include <string>

#include "formats/sql/write/column_type.hpp"

namespace coremodels::sql {

std::optional<std::string> number_literal(const Value& value, const Dialect& dialect);
// None unless the value is one that a column of this type takes as it is. For an array, of one item.
std::optional<std::string> value_literal(const Value& value, const ColumnType& type, const Dialect& dialect);
// What follows DEFAULT.
std::optional<std::string> default_literal(const Value& value, const Type* taxonomy, const ColumnType& type,
                                           const Dialect& dialect);

}  // namespace coremodels::sql
