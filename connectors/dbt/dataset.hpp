#pragma once

#include "connectors/dbt/checks.hpp"
#include "formats/sql/type_names.hpp"

namespace coremodels::dbt {

// The key of a dataset's mixin that says whether a catalog told of it.
constexpr const char* kInCatalog = "inCatalog";

// The key of a column's fact that the warehouse has another kind of type than the contract states.
constexpr const char* kBuiltAs = "built as";

void add_dataset(const Resource& resource, const std::vector<Check>& checks, const Project& project, Reading& reading);
// Once all datasets are there, gives each foreign key the names that its target has for the columns. A key shows that
// a column is there, as a test does.
void link_foreign_keys(Estate& estate);

bool is_in_catalog(const Type& dataset);
bool lists_all_columns(const Type& dataset);
const sql::Dialect& dialect_of(const Type& dataset);

}  // namespace coremodels::dbt
