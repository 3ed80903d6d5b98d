#pragma once

#include "core/model/schema.hpp"
#include "core/transform/context.hpp"
#include "core/transform/tally.hpp"

namespace coremodels::protobuf {

// Gives each field and enum value a Number fact: that of its namesake in the previous version, else its own, else
// the next that was never used. What only the previous version has becomes reserved.
void assign_numbers(Schema& schema, const EncodeOptions& options, Tally& tally);

}  // namespace coremodels::protobuf
