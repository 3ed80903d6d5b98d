#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/model/schema.hpp"

namespace coremodels {

// What becomes of each field of one record that a plan changes: its new name, or none if it is gone or no longer the
// same data.
using RenamedElements = std::map<std::string, std::optional<std::string>, std::less<>>;

// Gives the keys among `facts` the new names, and removes those over a field that is gone.
void follow_in_keys(Facts& facts, const RenamedElements& renamed);

// Follows the changes through the whole schema. Keys are renamed. Any other fact that mentions a changed field, such as
// a raw CHECK or a default for the whole record, cannot be rewritten, so it is taken out and returned.
Facts follow_changes(Schema& schema, const std::map<TypeId, RenamedElements>& renamed);

}  // namespace coremodels
