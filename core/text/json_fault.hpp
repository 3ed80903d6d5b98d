#pragma once

#include <string_view>

#include "core/text/source.hpp"

namespace coremodels {

// Says where and why `text`, which begins at `start`, is not JSON.
[[noreturn]] void refuse_json(std::string_view text, Span start);

}  // namespace coremodels
