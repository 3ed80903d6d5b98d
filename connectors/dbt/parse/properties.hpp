#pragma once

#include <string>
#include <vector>

#include "core/text/value.hpp"

// From a dataset's entry in a properties file to what a manifest has of it.
namespace coremodels::dbt {

// The entry of one of a model's `versions`, with what it takes over from the model.
Value entry_of_version(const Value& model, const Value& version);
Value columns_of_entry(const Value& entry);
// The nodes of its tests and those of its columns. `id` is the dataset's.
std::vector<Value> tests_of_entry(const Value& entry, const std::string& id);

}  // namespace coremodels::dbt
