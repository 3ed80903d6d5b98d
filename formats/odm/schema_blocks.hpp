#pragma once

#include <vector>

#include "core/model/schema.hpp"
#include "formats/odm/markdown.hpp"

namespace coremodels::odm {

// Reads YAML blocks that map the names of types to OpenAPI-style schemas, which refer to each other across blocks.
void read_schema_blocks(const std::vector<const Block*>& blocks, Schema& schema);

}  // namespace coremodels::odm
