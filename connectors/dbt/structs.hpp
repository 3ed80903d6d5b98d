#pragma once

#include "core/model/schema.hpp"
#include "formats/sql/dialects/dialect.hpp"

// The members of a struct are fields.
namespace coremodels::dbt {

// Whether the type that the column's shape follows is a struct that names its members, or a list of such.
bool has_members(const Element& column);
// Gives such a column a record of them, unless it has one.
void open_struct(Element& column, const Type& dataset, const sql::Dialect& dialect, Schema& schema);

}  // namespace coremodels::dbt
