#pragma once

#include "core/model/schema.hpp"

namespace coremodels {

// The shape's scalar. For an integer of any size whose two bounds do not fit 64 signed bits, the narrowest that holds
// them: a uint64, or a decimal with no fraction.
Scalar scalar_holding(const Shape& shape);

}  // namespace coremodels
