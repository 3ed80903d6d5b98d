#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/text/value.hpp"

namespace coremodels::jsonschema {

using Faults = std::vector<std::string>;
// Adds a sentence for each thing that is wrong with the value.
using Assertion = std::function<void(const Value&, Faults&)>;

// Empty unless the keyword, a member of `schema`, judges a value with no subschema. Both must outlive the result.
Assertion assertion_for(const Member& keyword, const Value& schema);

// A value as a message quotes it.
std::string shown(const Value& value);

}  // namespace coremodels::jsonschema
