#pragma once

#include <vector>

#include "core/model/schema.hpp"

namespace coremodels {

// The schemas of several files as one. A type stands once that one file imports from another, or that several define
// alike under one name.
Schema one_model(std::vector<Schema> parts, std::string name);

}  // namespace coremodels
