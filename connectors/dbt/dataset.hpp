#pragma once

#include "connectors/dbt/checks.hpp"
#include "connectors/dbt/queries.hpp"
#include "formats/sql/type_names.hpp"

namespace coremodels::dbt {

// Keys of a dataset's mixin.
constexpr const char* kInCatalog = "inCatalog";  // whether a catalog told of it
constexpr const char* kCatalogIsOlder = "catalogIsOlder";
constexpr const char* kConfigured = "configured";  // its alias, schema and database, as the project states them
constexpr const char* kYaml = "yaml";              // the file that describes it

// The key of a column's mixin that says that nothing but the SQL tells of it.
constexpr const char* kOnlyInSql = "onlyInSql";

// The key of a column's fact that the warehouse has another kind of type than the contract states.
constexpr const char* kBuiltAs = "built as";

Type read_dataset(const Resource& resource, const std::vector<Check>& checks, const ModelQuery& model,
                  const Project& project, Reading& reading);
// Once all datasets are there, gives each foreign key the names that its target has for the columns. A key shows that
// a column is there, as a test does.
void link_foreign_keys(Estate& estate);

bool is_in_catalog(const Type& dataset);
bool lists_all_columns(const Type& dataset);
const sql::Dialect& dialect_of(const Type& dataset);

}  // namespace coremodels::dbt
