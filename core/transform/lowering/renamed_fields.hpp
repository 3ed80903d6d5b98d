#pragma once

#include <deque>

#include "core/transform/lowering/renaming.hpp"

namespace coremodels::lowering {

// Gives the fields and choices their new names, also in keys, rules and sample values. `renaming` points into the
// result.
std::deque<Renaming::Names> rename_fields(Schema& schema, Case wanted, Tally& tally, Renaming& renaming);

// For names that have to differ, and stay in their case.
std::vector<std::string> distinct_in_case(const std::vector<std::string>& names, Case wanted);
void note_new_name(const Node& node, std::string_view name, std::string_view written, Tally& tally);

}  // namespace coremodels::lowering
