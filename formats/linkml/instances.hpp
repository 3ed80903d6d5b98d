#pragma once

#include "core/model/schema.hpp"
#include "core/transform/tally.hpp"

// What LinkML's data may be beyond what its slots declare: the keys and short forms of a dictionary, and the heirs of a
// class that has a type designator. The model as it is read leaves these out, so a baseline stays as it was stored.
namespace coremodels::linkml {

// The keys of a dictionary are identifiers, and so have their constraints.
void constrain_dictionary_keys(Schema& schema);
// Gives each slot that takes heirs a fact which says so. `with_heirs` is for a target that is to write them.
void mark_heirs(Schema& schema, bool with_heirs);
// For JSON, once inheritance is flattened.
void spell_instances(Schema& schema, Tally& tally);

}  // namespace coremodels::linkml
