#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/model/schema.hpp"

namespace coremodels {

// Each invariant of the model that the schema breaks, as "path: what is wrong". Any is a fault of ours, not the
// input's.
std::vector<std::string> verify(const Schema& schema);

// Follows each decoder and pass. Under COREMODELS_VERIFY, which the tests set, a fault is a std::logic_error.
void verify_after(std::string_view stage, const Schema& schema);

}  // namespace coremodels
