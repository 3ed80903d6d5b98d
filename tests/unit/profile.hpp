#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/model/schema.hpp"

namespace coremodels::testing {

// What a schema says of one record or field, by aspect ("type", "range", "pattern"), in one spelling whichever format
// it was read from. It shares no code with the ledger, which it is held against.
using Profile = std::map<std::string, std::string>;

// The presence of a list or map in a format that cannot tell an absent one from an empty one.
constexpr const char* kEmptyIfAbsent = "empty if absent";

// The aspect that tells of a fact. Most features are one of their own, which a profile has only where there is such a
// fact. Empty for those that say nothing.
std::string aspect_of(Feature feature);

// By `Record` and `Record.field`, and `$` for the schema itself.
std::map<std::string, Profile> profiles_of(Schema schema);

}  // namespace coremodels::testing
