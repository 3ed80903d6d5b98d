#pragma once

#include "connectors/metadata.hpp"
#include "core/audit/connector.hpp"

namespace coremodels::dbt {

constexpr const char* kVendor = "dbt";
constexpr const char* kMapsTo = "x-maps-to";  // in `meta`

Connector connector();
std::span<const Rule> rules();
std::vector<std::string> fill_gaps(Type& partial, const Type& fuller, Graft& graft);
Generated generate(const Estate& estate, const Connector& origin);

// What the dbt mixin of a dataset or column holds; null where there is none.
inline const Value& metadata_of(const Facts& facts) { return vendor_metadata(facts, kVendor); }
inline Value& edit_metadata(Facts& facts) { return edit_vendor_metadata(facts, kVendor); }

}  // namespace coremodels::dbt
