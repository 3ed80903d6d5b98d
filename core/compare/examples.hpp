#pragma once

#include <optional>

#include "core/compare/change.hpp"
#include "core/compare/side.hpp"

namespace coremodels::comparison {

// A document of the change's dataset that one side accepts and the other refuses at the place of the change.
std::optional<Value> find_example(Side& before, Side& after, const Change& change, bool is_valid_before);

}  // namespace coremodels::comparison
