#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/sql/dialect.hpp"

namespace coremodels::sql {

// An ECMA-262 pattern as the server's own engine has to be told it: Postgres's, or ICU in MySQL. None where the
// engine has no equivalent, or the pattern is malformed; a server would only find that out at the first insert.
std::optional<std::string> translate_pattern(std::string_view pattern, Server server);

}  // namespace coremodels::sql
