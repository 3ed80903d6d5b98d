#pragma once

#include "core/model/schema.hpp"

namespace coremodels::protobuf {

// Refuses a message or enum whose names or numbers protoc would refuse.
void validate(const Type& type);

}  // namespace coremodels::protobuf
