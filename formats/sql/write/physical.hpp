#pragma once

#include "formats/sql/write/layout.hpp"

namespace coremodels::sql {

// Gives a data contract's objects and properties the names and types that it says they have in the database.
void use_physical_model(Schema& contract, const Target& target, Tally& tally);

// The conditions for the bounds that it puts on a date or a time, which the model has no words for.
std::vector<std::string> enforce_bounds_in_time(const Layout& layout, const Column& column);

// The spellings that `use_physical_model` leaves on a column.
constexpr std::string_view kStatedType = "stated type";  // it holds just what the shape does
constexpr std::string_view kStatedName = "stated name";  // it stands for the type that is chosen, which has its checks

}  // namespace coremodels::sql
