#pragma once

#include "core/model/schema.hpp"

namespace coremodels::testing {

// A few records with plain names, of every scalar, enums, lists, maps and references, and the facts that fit them.
// A seed gives the same schema on any machine.
Schema random_schema(unsigned seed);
// The same with a fact of this feature too, in a place that it fits.
Schema random_schema(unsigned seed, Feature feature);

}  // namespace coremodels::testing
