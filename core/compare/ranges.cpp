#include "core/compare/ranges.hpp"

#include <algorithm>

#include "core/model/bounds.hpp"
#include "core/model/literals.hpp"

namespace coremodels::comparison {
namespace {

constexpr std::int64_t kMostDigits = 18;  // so that a step further is still an int64

bool is_whole(const Scalar& scalar) {
  return scalar.kind == Primitive::Integer || (scalar.precision > 0 && scalar.scale == 0);
}

// Rounded towards zero.
std::optional<std::int64_t> whole_part(const Number& number) {
  const std::optional<std::string> digits = number.integer_digits() <= kMostDigits ? number.plain() : std::nullopt;
  return digits ? Value::number(digits->substr(0, digits->find('.'))).integer() : std::nullopt;
}

// The greatest whole step that is stated, or 1.
std::int64_t step_of(const Branch& numbers) {
  std::int64_t step = 1;
  for (const Reached<Fact>& fact : numbers.facts) {
    const Number stated(fact->feature == Feature::MultipleOf && fact->value.is_number() ? fact->value.text() : "1");
    if (stated.is_integer()) step = std::max(step, whole_part(stated).value_or(1));
  }
  return step;
}

Limit nearest_whole(const Limit& limit, std::int64_t step, Feature feature) {
  const std::optional<std::int64_t> whole = whole_part(limit.value);
  if (!whole) return limit;
  for (std::int64_t value = *whole / step * step;; value += direction_of(feature) * step) {
    Limit candidate{Number(std::to_string(value))};
    if (!is_stricter(limit, candidate, feature)) return candidate;
  }
}

}  // namespace

OptionalLimit stated_limit(const ReachedFacts& facts, Feature feature) {
  OptionalLimit tightest;
  for (const Reached<Fact>& fact : facts) {
    const bool is_exclusive = (feature == Feature::Minimum && fact->feature == Feature::ExclusiveMinimum) ||
                              (feature == Feature::Maximum && fact->feature == Feature::ExclusiveMaximum);
    if ((fact->feature != feature && !is_exclusive) || !fact->value.is_number()) continue;
    const Limit limit{Number(fact->value.text()), is_exclusive, fact.node};
    if (is_stricter(limit, tightest, feature)) tightest = limit;
  }
  return tightest;
}

OptionalLimit actual_limit(const Branch& branch, Feature feature) {
  OptionalLimit limit = stated_limit(branch.facts, feature);
  if (!is_bound(feature)) return limit || direction_of(feature) < 0 ? limit : Limit{Number("0")};
  const Range range = range_of(branch.scalar);
  const std::optional<Number>& end = direction_of(feature) > 0 ? range.least : range.greatest;
  if (end && is_stricter(Limit{*end}, limit, feature)) limit = Limit{*end};
  return limit && has_only_multiples_of(branch, Number("1")) ? nearest_whole(*limit, step_of(branch), feature) : limit;
}

bool is_stricter(const OptionalLimit& one, const OptionalLimit& other, Feature feature) {
  if (!one || !other) return one.has_value();
  const auto order = one->value <=> other->value;
  return std::is_eq(order) ? one->is_exclusive && !other->is_exclusive
                           : std::is_gt(order) == (direction_of(feature) > 0);
}

bool has_only_multiples_of(const Branch& numbers, const Number& step) {
  const Scalar& scalar = numbers.scalar;
  const bool has_own_step = scalar.kind == Primitive::Integer || scalar.precision > 0;
  if (has_own_step && is_multiple(Number("1").times_power_of_ten(is_whole(scalar) ? 0 : -scalar.scale), step))
    return true;
  return std::any_of(numbers.facts.begin(), numbers.facts.end(), [&](const Reached<Fact>& fact) {
    return fact->feature == Feature::MultipleOf && fact->value.is_number() &&
           is_multiple(Number(fact->value.text()), step);
  });
}

bool fits_in(const Branch& numbers, const Scalar& type) {
  if (holds(type, numbers.scalar)) return true;
  if (type.kind == Primitive::Float ||
      !has_only_multiples_of(numbers, Number("1").times_power_of_ten(is_whole(type) ? 0 : -type.scale)))
    return false;
  const OptionalLimit least = actual_limit(numbers, Feature::Minimum);
  const OptionalLimit greatest = actual_limit(numbers, Feature::Maximum);
  return range_of(type).covers(
      {least ? std::optional(least->value) : std::nullopt, greatest ? std::optional(greatest->value) : std::nullopt});
}

bool lie_apart(const Branch& one, const Branch& other) {
  const std::vector<Feature> features = limits_of(one.sort);
  const auto is_below = [&](const Branch& lower, const Branch& upper) {
    const OptionalLimit top = actual_limit(lower, features.back());
    const OptionalLimit bottom = actual_limit(upper, features.front());
    return top && bottom &&
           (top->is_exclusive || bottom->is_exclusive ? top->value <= bottom->value : top->value < bottom->value);
  };
  return !features.empty() && (is_below(one, other) || is_below(other, one));
}

std::optional<std::vector<Value>> few_numbers_of(const Branch& numbers) {
  constexpr std::int64_t kFew = 128;
  if (numbers.sort != Sort::Number) return std::nullopt;
  const OptionalLimit least = actual_limit(numbers, Feature::Minimum);
  const OptionalLimit greatest = actual_limit(numbers, Feature::Maximum);
  if (!least || !greatest) return std::nullopt;
  if (least->value == greatest->value && !least->is_exclusive)
    return std::vector{Value::number(least->value.canonical())};
  const std::optional<std::int64_t> first = whole_part(least->value);
  const std::optional<std::int64_t> last = whole_part(greatest->value);
  if (!first || !last || !has_only_multiples_of(numbers, Number("1")) || (*last - *first) / step_of(numbers) >= kFew)
    return std::nullopt;
  std::vector<Value> values;
  for (std::int64_t value = *first; value <= *last; value += step_of(numbers)) values.emplace_back(value);
  return values;
}

std::vector<Feature> limits_of(Sort sort) {
  using enum Feature;
  switch (sort) {
    case Sort::Number: return {Minimum, Maximum};
    case Sort::Text: return {MinLength, MaxLength};
    case Sort::List: return {MinItems, MaxItems};
    case Sort::Object: return {MinEntries, MaxEntries};
    case Sort::Boolean: break;
  }
  return {};
}

}  // namespace coremodels::comparison
