#pragma once

#include "formats/sql/dialects/dialect.hpp"

// How a server's engine for regular expressions is told of characters.
namespace coremodels::sql {

// Those of `special` get a backslash.
std::string regex_character(char32_t code, std::string_view special, const Regex& engine);

// What stands between the brackets of a class for ECMA-262's \s, and for its \S. No engine's own is quite that.
std::string regex_spaces(const Regex& engine);
std::string regex_all_but_spaces(const Regex& engine);

}  // namespace coremodels::sql
