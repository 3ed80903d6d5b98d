#pragma once

#include <string>
#include <string_view>

#include "core/transform/tally.hpp"

namespace coremodels::snowflake {

std::string string_literal(std::string_view text);

// Each tells the tally what its text carries.
std::string column_type(const Element& column, const Schema& schema, Tally& tally);
// " DEFAULT ...", " AUTOINCREMENT", or nothing.
std::string default_clause(const Element& column, const Schema& schema, Tally& tally);

}  // namespace coremodels::snowflake
