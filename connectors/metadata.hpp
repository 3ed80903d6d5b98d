#pragma once

#include <string_view>

#include "core/model/schema.hpp"

// What a vendor says of a dataset or field beyond the model: the value of its Mixin fact.
namespace coremodels {

// Null if there is none.
const Value& vendor_metadata(const Facts& facts, std::string_view vendor);
// Made if there is none.
Value& edit_vendor_metadata(Facts& facts, std::string_view vendor);

}  // namespace coremodels
