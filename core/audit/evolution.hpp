#pragma once

#include <vector>

#include "core/audit/finding.hpp"
#include "core/model/estate.hpp"
#include "core/transform/format.hpp"

// How a schema is judged whose data has writers as well as readers.
namespace coremodels {

// Each named type of the schema's own file is a dataset, and so is its root. Their paths become their subjects.
Estate estate_of(Schema schema);

// Both are as decoded. `format` is the one of both, if they have one; its own rules, if any, say what is an error.
std::vector<Finding> judge_evolution(const Estate& before, const Estate& after, Compatibility mode,
                                     const Format* format);

}  // namespace coremodels
