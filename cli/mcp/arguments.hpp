#pragma once

#include "core/text/value.hpp"

namespace coremodels::mcp {

// Some clients send an object or array as JSON text, and null for what they leave out: both are put right first.
// Arguments that still do not fit the schema are an InputError.
Value checked_arguments(const Value& schema, Value arguments);

}  // namespace coremodels::mcp
