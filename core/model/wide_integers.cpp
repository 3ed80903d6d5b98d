#include "core/model/wide_integers.hpp"

#include <algorithm>

#include "core/model/bounds.hpp"

namespace coremodels {

Scalar scalar_holding(const Shape& shape) {
  // No more than this is meant as a bound: generators state the greatest double for "no limit".
  constexpr std::int64_t kMostDigits = 38;
  if (!shape.is(Primitive::Integer) || shape.scalar.bits > 0) return shape.scalar;
  const Range range = range_of(shape);
  if (!range.least || !range.greatest || range_of(Scalar::integer(64)).covers(range)) return shape.scalar;
  if (range_of(Scalar::integer(64, true)).covers(range)) return Scalar::integer(64, true);
  const std::int64_t digits = std::max(range.least->integer_digits(), range.greatest->integer_digits());
  return digits <= kMostDigits ? Scalar::decimal(static_cast<int>(digits), 0) : shape.scalar;
}

}  // namespace coremodels
