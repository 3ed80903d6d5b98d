#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "formats/sql/write/column.hpp"

namespace coremodels::sql {

// A record under its names and types in the script.
struct Table {
  const Type* record = nullptr;
  std::string plain_name;
  std::string name;  // quoted
  std::vector<Column> columns;
  std::vector<std::string> plain_column_names;
  std::unordered_map<std::string_view, std::size_t> column_at;  // by the element's name

  // The quoted columns for a key's elements; empty if one is missing, or the server cannot index them together.
  std::vector<std::string> key_columns(const Value& element_names, const Dialect& dialect) const;
};

// By type id; a taxonomy's entry has no record.
std::vector<Table> lay_out(const Schema& schema, const Dialect& dialect, Style style);

}  // namespace coremodels::sql
