#pragma once

#include "core/model/schema.hpp"

namespace coremodels::linkml {

// LinkML takes several spellings of one thing. After this each collection of definitions is a mapping from names to
// bodies, each body is a mapping or null, and each flag is a boolean. Refuses what is none of the spellings.
void standardise(Value& schema, Facts& unread);

// The keys that hold true or false.
bool is_flag(std::string_view key);

}  // namespace coremodels::linkml
