#pragma once

#include "core/model/schema.hpp"

namespace coremodels {

// Gives one form to rules of a normalised schema that can be written in several, so that they compare equal.
void unify_spellings(Schema& schema);

}  // namespace coremodels
