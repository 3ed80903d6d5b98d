#pragma once

#include "core/transform/format.hpp"

namespace coremodels::api {

// An error is a change that breaks a client of the old description: what it sends may only widen, and what it receives
// may only narrow.
extern const Evolution kEvolution;

// The spelling of a type in Avro or protobuf, whose readers pass over the fields that they do not know.
constexpr const char* kBinary = "binary";

}  // namespace coremodels::api
