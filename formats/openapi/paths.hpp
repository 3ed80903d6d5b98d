#pragma once

#include <functional>

#include "core/model/schema.hpp"
#include "core/transform/tally.hpp"

namespace coremodels::openapi {

// Adds to an OpenAPI 3 document the operations of a schema that was read from OpenAPI, and their security schemes.
void write_operations(const Schema& schema, bool is_3_0, const std::function<Value(const Shape&)>& write,
                      Value& document, Tally& tally);

}  // namespace coremodels::openapi
