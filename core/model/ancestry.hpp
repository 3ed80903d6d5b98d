#pragma once

#include <vector>

#include "core/model/schema.hpp"

namespace coremodels {

std::vector<TypeId> parents_of(const Schema& schema, TypeId id);
// The record and all that it inherits from, each once, a parent before its heirs. Cycles are legal in some sources.
std::vector<TypeId> ancestry_of(const Schema& schema, TypeId heir);
// For each type: itself, and the records that inherit from it.
std::vector<std::vector<TypeId>> heirs_by_ancestor(const Schema& schema);

}  // namespace coremodels
