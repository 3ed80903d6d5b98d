#pragma once

#include "core/model/estate.hpp"

namespace coremodels::protobuf {

// The comparison pairs fields by name, and protobuf by number. Gives each member of the new side the name of the old
// one that had its number. Both sides have their declarations spelled out.
void pair_by_number(Estate& before, Estate& after);

// Most fields are scalars that did not change, and spelling them out would be half the work.
void drop_unchanged_fields(Schema& before, Schema& after);

}  // namespace coremodels::protobuf
