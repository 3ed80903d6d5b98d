#pragma once

#include <optional>

#include "core/model/schema.hpp"

namespace coremodels {

bool is_bound(Feature feature);
// 1 where a greater value is stricter, -1 where a smaller one is, and 0 for a fact that is no limit.
int direction_of(Feature feature);
// Whether the number passes a minimum or maximum, inclusive or not.
bool satisfies(const Number& number, const Fact& bound);
// Whether each value of `scalar` passes the fact anyway, so that a type as narrow carries it.
bool is_implied(const Fact& fact, const Scalar& scalar);
// What an integer shape can hold, by its size, its bounds and its allowed values.
Range range_of(const Shape& shape);
// The tightest count that the facts of a Min... or Max... feature state.
std::optional<std::int64_t> least_count(const Facts& facts, Feature feature);
std::optional<std::int64_t> greatest_count(const Facts& facts, Feature feature);

}  // namespace coremodels
