#pragma once

#include "core/transform/tally.hpp"

// A protobuf source that cannot be written as it was spelled: it has new names, or is made of several files. It is
// written as a schema of another format is, but keeps its numbers, its encodings and its services.
namespace coremodels::protobuf {

bool is_detached(const Schema& schema);

// Leaves in each service the methods that can be written: for each, one entry of `body` and two of its shapes.
void trim_services(Schema& schema, Tally& tally);
// As the style guide has it, each method gets a request and a response of its own, named after it. They are copies, so
// the same bytes travel.
void respell_services(Schema& schema, Tally& tally);

}  // namespace coremodels::protobuf
