#pragma once

#include "core/audit/connector.hpp"

namespace coremodels::airbyte {

constexpr const char* kVendor = "airbyte";

Connector connector();
std::span<const Rule> rules();
std::optional<TableName> table_of(const Type& stream);
std::vector<Finding> review(Estate& governed, Estate& fresh);
// Adds a finding if the connection does not sync.
void check_connection(const Value& connection, std::vector<Finding>& findings);

}  // namespace coremodels::airbyte
