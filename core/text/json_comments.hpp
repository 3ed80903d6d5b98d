#pragma once

#include "core/text/value.hpp"

namespace coremodels {

// JSON that may have `//` and `/* */` comments between its tokens.
Value parse_commented_json(const Source& source, RepeatedKeys* repeated = nullptr);

}  // namespace coremodels
