#pragma once

#include "core/model/schema.hpp"

// The source as it was written, which is the best spelling of a schema that no plan has changed.
namespace coremodels::openapi {

void keep_document(Value document, Schema& schema);
// Null if there is none, or the types are no longer as they were read.
const Value* unchanged_document(const Schema& schema);

}  // namespace coremodels::openapi
