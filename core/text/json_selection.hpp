#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "core/text/value.hpp"

namespace coremodels {

// Whether to read the member that these keys lead to from the root. A list on the way adds no key.
using JsonSelection = std::function<bool(std::span<const std::string_view> keys)>;

// For a large document of which little is needed. What is passed over is checked only for its strings and brackets.
Value parse_json(const Source& source, const JsonSelection& is_wanted);

}  // namespace coremodels
