#pragma once

#include "connectors/metadata.hpp"
#include "core/audit/connector.hpp"

namespace coremodels::airflow {

constexpr const char* kVendor = "airflow";

Connector connector();
std::span<const Rule> rules();
// The table that an asset's URI names.
std::optional<TableName> table_of(const Type& dataset);

// A DAG's or an asset's mixin. What the artifacts did not tell has no key in it.
inline const Value& metadata_of(const Type& dataset) { return vendor_metadata(dataset.facts, kVendor); }

}  // namespace coremodels::airflow
