#pragma once

#include "connectors/dbt/project.hpp"

// What is said of a dataset as a whole, and of the meaning of its parts.
namespace coremodels::dbt {

constexpr const char* kAdapter = "adapter";  // in a dataset's mixin

bool has_contract(const Value& node);
// With its name, owner and mixin, and no columns yet.
Type describe_dataset(const Resource& resource, const Project& project);

// The first stays.
void add_description(const Value& text, Facts& facts);
// The description and the mappings of a node or a column.
void add_annotations(const Value& node, Facts& facts);

}  // namespace coremodels::dbt
