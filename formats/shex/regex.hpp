#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace coremodels::shex {

// An ECMA-262 pattern as an XPath one, which is what ShEx matches with. None if it looks around or at word boundaries.
std::optional<std::string> xpath_pattern(std::string_view pattern);

// Between slashes. ShExC has no \s or \p, so their backslash is written by its code point.
std::string regex_literal(std::string_view pattern);

}  // namespace coremodels::shex
