#pragma once

#include <string>

#include "core/transform/plan/plan.hpp"

namespace coremodels {

// Markdown. The operations that only carry something over under its own id are folded away.
std::string plan_table(const Plan& plan);

}  // namespace coremodels
