#pragma once

#include <vector>

#include "core/transform/context.hpp"
#include "core/transform/tally.hpp"

namespace coremodels::protobuf {

// JSON and text data hold names. So an enum value is spelled as in the previous version, where that differs only in
// its prefix or case, and no member takes a name that was reserved. `before` has each type's previous version, or null.
void follow_previous_names(Schema& schema, const std::vector<const Type*>& before, const EncodeOptions& options,
                           Tally& tally);

}  // namespace coremodels::protobuf
