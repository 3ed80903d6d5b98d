#pragma once

#include "formats/sql/write/pieces.hpp"

// What stands in the definition of a table, from the smallest part to the largest.
namespace coremodels::sql {

std::optional<std::string> number_literal(const Value& value, const Dialect& dialect);
// None unless the value is one that a column of this type takes as it is. For an array, of one item.
std::optional<std::string> value_literal(const Value& value, const ColumnType& type, const Dialect& dialect);
// What follows DEFAULT.
std::optional<std::string> default_literal(const Value& value, const Column& column, const Layout& layout);

// An ECMA-262 pattern as the server's own engine has to be told it. None where the engine has no equivalent, or
// the pattern is malformed; a server would only find that out at the first insert.
std::optional<std::string> translate_pattern(std::string_view pattern, const Regex& engine);

// Tells the tally what the column's type carries, and returns the conditions that enforce what else they can.
// The portable style has none.
std::vector<std::string> enforce(const Layout& layout, const Column& column);

// Tells the tally of the element of a column or a member: its name, and whether it may be absent or null.
void account_for_field(const Layout& layout, const Column& column);
// Tells the tally of the records whose fields are inside a semi-structured column.
void account_for_undeclared(const Layout& layout);
// With the members of a nested one, and whether it takes null where that is part of the type.
std::string spell_type(const Layout& layout, const Table& table, const Column& column, std::size_t indent = 1);

struct ColumnText {
  std::string definition;           // all that follows the name, but for the comment and the checks
  std::vector<std::string> checks;  // each a constraint
  std::string closing{};            // follows the comment
  bool has_default = false;
};

// For a column of a table or of a composite type, or for the one of a domain.
ColumnText define_column(Layout& layout, Pieces& pieces, const Table& table, Column& column);

// Decides which columns the server numbers.
void choose_counters(const Layout& layout, Table& table);

// The constraints of a table or a domain that are no keys and are not about one column's shape.
std::vector<std::string> rules_of(Layout& layout, Pieces& pieces, Table& table);

// The description, then on a line of its own the mappings.
std::string description_of(const Layout& layout, const Table& table, const Column* column);
// The description and mappings of a column, or with none of the table or type. It is a statement, or with
// InlineComments a clause; empty if there is nothing to say.
std::string comment_on(const Layout& layout, const Table& table, const Column* column);

}  // namespace coremodels::sql
