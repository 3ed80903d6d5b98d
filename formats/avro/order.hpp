#pragma once

#include <vector>

#include "core/model/schema.hpp"

namespace coremodels::avro {

// Avro defines a type inside its first user, and parsers recurse: Python's gives up past about a hundred levels.
constexpr int kDeepestNesting = 90;

// The order in which to write the types that no earlier one has defined. The main type comes first, unless it would
// nest too deep: then each type comes after those that it uses.
std::vector<TypeId> definition_order(const Schema& schema);

}  // namespace coremodels::avro
