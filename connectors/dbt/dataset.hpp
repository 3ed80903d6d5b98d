#pragma once

#include "connectors/dbt/checks.hpp"

namespace coremodels::dbt {

// Keys of a dataset's mixin.
constexpr const char* kAdapter = "adapter";
constexpr const char* kInCatalog = "inCatalog";

// The key of a column's fact that the warehouse has another kind of type than the contract states.
constexpr const char* kBuiltAs = "built as";

void add_dataset(const Resource& resource, const std::vector<Check>& checks, const Project& project, Reading& reading);
// Once all datasets are there, gives each foreign key the names that its target has for the columns.
void name_referenced_columns(Estate& estate);

}  // namespace coremodels::dbt
