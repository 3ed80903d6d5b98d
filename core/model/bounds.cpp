#include "core/model/bounds.hpp"

#include <algorithm>

namespace coremodels {
namespace {

bool is_lower_bound(Feature feature) { return feature == Feature::Minimum || feature == Feature::ExclusiveMinimum; }

void narrow(Range& range, const Range& by) {
  if (by.least && (!range.least || *range.least < *by.least)) range.least = by.least;
  if (by.greatest && (!range.greatest || *by.greatest < *range.greatest)) range.greatest = by.greatest;
}

Range span_of(const Value& values) {
  std::vector<Number> numbers;
  for (const Value& value : values.items()) {
    if (value.is_number()) numbers.emplace_back(value.text());
  }
  if (numbers.empty()) return {};
  const auto [least, greatest] = std::minmax_element(numbers.begin(), numbers.end());
  return {*least, *greatest};
}

template <class Tighter>
std::optional<std::int64_t> tightest_count(const Facts& facts, Feature feature, Tighter tighter) {
  std::optional<std::int64_t> best;
  for (const Fact& fact : facts) {
    const auto count = fact.feature == feature ? fact.value.integer() : std::nullopt;
    if (count && (!best || tighter(*count, *best))) best = count;
  }
  return best;
}

}  // namespace

int direction_of(Feature feature) {
  switch (feature) {
    case Feature::Minimum:
    case Feature::ExclusiveMinimum:
    case Feature::MinLength:
    case Feature::MinItems:
    case Feature::MinEntries: return 1;
    case Feature::Maximum:
    case Feature::ExclusiveMaximum:
    case Feature::MaxLength:
    case Feature::MaxItems:
    case Feature::MaxEntries: return -1;
    default: return 0;
  }
}

bool is_bound(Feature feature) { return feature >= Feature::Minimum && feature <= Feature::ExclusiveMaximum; }

bool satisfies(const Number& number, const Fact& bound) {
  const auto order = number <=> Number(bound.value.text());
  if (std::is_eq(order)) return bound.feature == Feature::Minimum || bound.feature == Feature::Maximum;
  return std::is_gt(order) == is_lower_bound(bound.feature);
}

bool is_implied(const Fact& fact, const Scalar& scalar) {
  if (!fact.value.is_number()) return false;
  if (fact.feature == Feature::MultipleOf) {
    const int scale = scalar.kind == Primitive::Integer ? 0 : scalar.scale;
    return scale >= 0 && Number(fact.value.text()).times_power_of_ten(scale) == Number("1");
  }
  if (!is_bound(fact.feature)) return false;
  const Range range = range_of(scalar);
  const std::optional<Number>& end = is_lower_bound(fact.feature) ? range.least : range.greatest;
  return end && satisfies(*end, fact);
}

Range range_of(const Shape& shape) {
  Range range = range_of(shape.scalar);
  for (const Fact& fact : shape.facts) {
    if (fact.feature == Feature::AllowedValues) narrow(range, span_of(fact.value));
    if (!is_bound(fact.feature) || !fact.value.is_number()) continue;
    const Number bound(fact.value.text());
    narrow(range, is_lower_bound(fact.feature) ? Range{bound, std::nullopt} : Range{std::nullopt, bound});
  }
  return range;
}

std::optional<std::int64_t> least_count(const Facts& facts, Feature feature) {
  return tightest_count(facts, feature, std::greater<>());
}

std::optional<std::int64_t> greatest_count(const Facts& facts, Feature feature) {
  return tightest_count(facts, feature, std::less<>());
}

}  // namespace coremodels
