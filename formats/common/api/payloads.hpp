#pragma once

#include "core/model/estate.hpp"

namespace coremodels::api {

// Restates the types of a description by what travels: a base type is judged within each whole that it is a part of, a
// discriminator's values are those of a field, and a field's own shape says which way it goes.
void restate_payloads(Estate& estate);

}  // namespace coremodels::api
