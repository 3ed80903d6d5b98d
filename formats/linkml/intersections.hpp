#pragma once

#include "core/transform/tally.hpp"

namespace coremodels::linkml {

// JSON Schema spells inheritance as the intersection of open records. Where that means the same, because no two of
// them declare one name, the named ones become parents.
void turn_intersections_into_parents(Schema& schema, Tally& tally);

}  // namespace coremodels::linkml
