#pragma once

#include "core/transform/context.hpp"
#include "core/transform/tally.hpp"

// --nested.
namespace coremodels::lowering {

bool has_nested_records(const Schema& schema);

// Between `reduce_to_records` and `make_tables`: turns nested records into columns of their parent, or into JSON. What
// it leaves nested becomes a table.
void arrange_nested(Schema& schema, Tally& tally, Nested wanted);

}  // namespace coremodels::lowering
