#pragma once

#include "connectors/metadata.hpp"
#include "core/audit/connector.hpp"

namespace coremodels::snowflake {

constexpr const char* kVendor = "snowflake";

Connector connector();
std::span<const Rule> rules();
// One script that creates a table for each dataset that is one.
Generated generate_ddl(const Estate& estate, const Connector& origin);

// A table's or a column's mixin.
inline const Value& metadata_of(const Facts& facts) { return vendor_metadata(facts, kVendor); }
inline Value& edit_metadata(Type& table) { return edit_vendor_metadata(table.facts, kVendor); }
bool is_view(const Type& table);

// What not every export tells of a table. Its mixin lists, under "told", those that did.
namespace evidence {
constexpr const char* kTables = "tables";
constexpr const char* kPrimaryKeys = "primary_keys";
constexpr const char* kForeignKeys = "foreign_keys";
constexpr const char* kNullability = "columns with IS_NULLABLE";
}  // namespace evidence

bool is_told(const Type& table, std::string_view evidence);
void mark_told(Type& table, std::string_view evidence);

}  // namespace coremodels::snowflake
