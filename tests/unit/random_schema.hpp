#pragma once

#include "core/model/schema.hpp"

namespace coremodels::testing {

// A few records with plain names, of every scalar, enums, lists, maps and references, and the facts that fit them.
// A seed gives the same schema on any machine.
Schema random_schema(unsigned seed);

}  // namespace coremodels::testing
