#pragma once

#include "core/model/schema.hpp"
#include "core/transform/tally.hpp"

namespace coremodels::lowering {

// Reports each key column that a pass has added to a table, so that others can refer to it.
void note_invented_keys(const Schema& schema, Tally& tally);

}  // namespace coremodels::lowering
