#pragma once

#include <vector>

#include "formats/sql/read/catalog.hpp"

// What stands between the commas of CREATE TABLE, or follows ADD.
namespace coremodels::sql {

// The rest of a column's definition, after its name. The constraints in it are added to `constraints`.
void parse_column(Cursor& cursor, ColumnDefinition& column, std::vector<Constraint>& constraints);
// Whether an identity clause comes next; it is then read into the column.
bool parse_generator(Cursor& cursor, ColumnDefinition& column);
// Whether a list of `key = value` comes next; it is then read. One that is null is taken away.
bool parse_settings(Cursor& cursor, std::vector<Setting>& settings, Description& description);
// Whether the type is one of the `serial` ones.
bool is_serial(const Snippet& type);

bool starts_constraint(const Cursor& cursor);
Constraint parse_table_constraint(Cursor& cursor);
// A key, reference or check of this one column; none if something else comes next.
std::optional<Constraint> parse_column_constraint(Cursor& cursor, const std::string& column);
std::vector<KeyPart> parse_key_parts(Cursor& cursor);

}  // namespace coremodels::sql
