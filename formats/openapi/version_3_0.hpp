#pragma once

#include "core/model/schema.hpp"

// OpenAPI 3.0 has a dialect of JSON Schema's draft 4, with one `type` to a schema and fewer keywords.
namespace coremodels::openapi {

// Removes the facts that it cannot say, so that the ledger has them.
void lower_to_3_0(Schema& schema);
// Respells a schema that was written for draft 4, and all inside it.
void respell_for_3_0(Value& schema);

}  // namespace coremodels::openapi
