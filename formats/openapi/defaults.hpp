#pragma once

#include "core/model/schema.hpp"

namespace coremodels::openapi {

// JSON Schema lets a default be any value, while OpenAPI's validators refuse one that its own schema does.
void drop_invalid_defaults(Schema& schema);

}  // namespace coremodels::openapi
