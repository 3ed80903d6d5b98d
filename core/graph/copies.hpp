#pragma once

#include "core/model/schema.hpp"

namespace coremodels {

// The graph stores a nested or imported type with each dataset that uses it. This makes one type of the copies that
// still agree, in their annotations too.
void merge_copies(Schema& schema);

}  // namespace coremodels
