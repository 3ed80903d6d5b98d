#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/schema.hpp"
#include "formats/sql/name_index.hpp"
#include "formats/sql/type_names.hpp"

// How the manifest, the tests and the catalog each name a column.
namespace coremodels::dbt {

// The name between quotes of any engine; none if it is not so written.
std::optional<std::string> unquoted(std::string_view written);
// Whether a test's `column_name` is one, bare or quoted, and no expression.
bool is_column_name(std::string_view written);
// An entry of a node's `columns` as SQL would have it: in quotes if it asks for them.
std::string written_name(const Member& column);

// Where the warehouse stores a bare name in upper case, both functions give it in lower case, as projects write it.
std::string name_from_sql(std::string_view written, const sql::Dialect& dialect);
std::string name_from_catalog(std::string_view stored, const sql::Dialect& dialect);

struct ColumnIndex : sql::NameIndex {
  ColumnIndex() = default;
  explicit ColumnIndex(const std::vector<Element>& columns);
};

// The column that holds it, if the name is that of a member of one, as some catalogs list them; else the name itself.
std::string root_of(const std::string& name, const ColumnIndex& columns);

}  // namespace coremodels::dbt
