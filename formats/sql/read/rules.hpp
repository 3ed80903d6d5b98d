#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "formats/sql/read/values.hpp"

// The conditions of a CHECK that the model can state.
namespace coremodels::sql {

// What is known of a column's values so far.
struct Values {
  Shape shape;
  std::optional<std::vector<std::string>> labels{};  // the only texts that it takes, or that its items take
};

// The column that an expression is, or null.
using ColumnFinder = std::function<const Values*(const Expression&)>;

// Adds to `values` what a condition on that one column says. False, with nothing added, if that is not all of it.
bool apply_condition(const Expression& condition, Values& values, const ColumnFinder& column_of, const Schema& schema,
                     const Dialect& dialect);

// A count of the columns that are not null, held to one.
struct Alternatives {
  std::vector<const Expression*> columns;
  bool needs_one = false;
};
std::optional<Alternatives> alternatives_in(const Expression& condition);

// The pieces of a condition that compares columns and constants as every server does; none for any other.
std::optional<Value> portable_form(const Expression& condition, const ColumnFinder& column_of,
                                   const std::function<std::string(const Expression&)>& name_of, const Schema& schema);

}  // namespace coremodels::sql
