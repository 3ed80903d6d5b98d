#pragma once

#include "core/model/schema.hpp"
#include "core/transform/tally.hpp"

namespace coremodels::lowering {

// Where a value is held to its own type again, with no field or item between, a validator would never end. The
// reference that closes each such circle takes any value instead.
void cut_circular_definitions(Schema& schema, Tally& tally);

}  // namespace coremodels::lowering
