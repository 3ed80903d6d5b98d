#pragma once

#include "core/model/schema.hpp"
#include "core/transform/tally.hpp"

// Three ways to be rid of Extends facts.
namespace coremodels::lowering {

// Whether copying would multiply the schema past what a server or a compiler loads with ease.
bool is_too_large_to_flatten(const Schema& schema);

// Copies into each record the fields and constraints that it inherits.
void flatten_inheritance(Schema& schema, Tally& tally);
// Gives each record but the root a field for each parent, which holds that parent's part of it.
void nest_parents(Schema& schema, Tally& tally);
// Makes each record but the root the intersection of its parents and itself, which needs all of them open.
void intersect_parents(Schema& schema, Tally& tally);

}  // namespace coremodels::lowering
