#pragma once

#include <optional>
#include <string>

#include "core/compare/side.hpp"

// Bounds, lengths and multiples as the sets of values that they leave.
namespace coremodels::comparison {

// One end of a range.
struct Limit {
  Number value;
  bool is_exclusive = false;
  const Fact* fact = nullptr;  // null for one that the type or the other rules imply
};
using OptionalLimit = std::optional<Limit>;

// `feature` is Minimum or Maximum, which stand for the exclusive ones too, or one that limits a count.
OptionalLimit stated_limit(const ReachedFacts& facts, Feature feature);
// The same, moved in to the last value that the branch has: `exclusiveMinimum: 0` is 1 for an integer.
OptionalLimit actual_limit(const Branch& branch, Feature feature);
// Whether `one` refuses a value at that end which `other` lets pass.
bool is_stricter(const OptionalLimit& one, const OptionalLimit& other, Feature feature);

bool has_only_multiples_of(const Branch& numbers, const Number& step);
// Whether each number of the branch is one of that type.
bool fits_in(const Branch& numbers, const Scalar& type);
// Whether the limits alone show that the two share no value.
bool lie_apart(const Branch& one, const Branch& other);
// The whole numbers of a short range, of which the branch's other rules may refuse some.
std::optional<std::vector<Value>> few_numbers_of(const Branch& numbers);

// The features that limit a value of this sort from below and from above; none for a boolean.
std::vector<Feature> limits_of(Sort sort);

}  // namespace coremodels::comparison
