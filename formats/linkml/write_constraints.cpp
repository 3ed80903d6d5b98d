// The constraints of a shape as keys.
#include "core/model/bounds.hpp"
#include "formats/linkml/values.hpp"
#include "formats/linkml/writer.hpp"

namespace coremodels::linkml {
namespace {

// A key can be given once; any further rule of its kind goes under `all_of`.
void require(std::string key, Value value, Value& body) {
  if (body.find(key) == nullptr) {
    body.add(std::move(key), std::move(value));
  } else {
    body.slot("all_of").push(Value::object({{std::move(key), std::move(value)}}));
  }
}

void keep_counts(const Facts& facts, Feature count, Tally& tally) {
  for (const Fact& fact : facts) {
    if (fact.feature == count && fact.value.integer()) tally.keep(fact);
  }
}

void write_exclusive_bound(const Fact& bound, bool is_integer, Value& body) {
  const bool is_lower = bound.feature == Feature::ExclusiveMinimum;
  const std::optional<std::int64_t> whole = is_integer ? bound.value.integer() : std::nullopt;
  if (whole && *whole != (is_lower ? INT64_MAX : INT64_MIN)) {
    require(is_lower ? "minimum_value" : "maximum_value", *whole + (is_lower ? 1 : -1), body);
  } else {
    body.slot("none_of").push(Value::object({{is_lower ? "maximum_value" : "minimum_value", bound.value}}));
  }
}

// `equals_number` takes whole numbers only.
bool write_allowed_numbers(const Fact& allowed, bool may_be_null, Value& body) {
  Value branches;
  for (const Value& value : allowed.value.items()) {
    if (value.is_null() && may_be_null) continue;
    if (!value.integer()) return false;
    branches.push(Value::object({{"equals_number", *value.integer()}}));
  }
  if (!branches.is_array()) return false;
  require("any_of", std::move(branches), body);
  return true;
}

bool write_constraint(const Fact& fact, const Shape& plain, Value& body) {
  if (is_bound(fact.feature) && !fact.value.is_number()) return false;
  switch (fact.feature) {
    case Feature::Minimum: require("minimum_value", fact.value, body); return true;
    case Feature::Maximum: require("maximum_value", fact.value, body); return true;
    case Feature::ExclusiveMinimum:
    case Feature::ExclusiveMaximum:
      if (!plain.scalar.is_numeric()) return false;  // `none_of` would refuse each value that is no number
      write_exclusive_bound(fact, plain.is(Primitive::Integer), body);
      return true;
    case Feature::AllowedValues: return plain.scalar.is_numeric() && write_allowed_numbers(fact, plain.nullable, body);
    case Feature::Pattern: {
      std::optional<std::string> pattern =
          plain.is(Primitive::Bytes) ? std::nullopt : python_pattern(fact.value.text());
      if (pattern && !pattern->empty()) require("pattern", *pattern, body);
      return pattern.has_value();
    }
    default: return false;
  }
}

}  // namespace

void write_value_constraints(const Schema& schema, const Shape& shape, Tally& tally, Value& body) {
  const Shape& plain = schema.resolved(shape);
  for (const Fact& fact : shape.facts) {
    if (write_constraint(fact, plain, body)) tally.keep(fact);
  }
  const Lengths lengths{least_count(shape.facts, Feature::MinLength).value_or(0),
                        greatest_count(shape.facts, Feature::MaxLength)};
  if (lengths.least > 0 || lengths.greatest) {
    std::optional<std::string> pattern = plain.is(Primitive::Bytes) ? std::nullopt : pattern_for(lengths);
    if (!pattern) return;
    require("pattern", std::move(*pattern), body);
  }
  keep_counts(shape.facts, Feature::MinLength, tally);
  keep_counts(shape.facts, Feature::MaxLength, tally);
}

void write_cardinalities(const Shape& container, Tally& tally, Value& body) {
  const bool is_list = container.is(Shape::Kind::List);
  const Feature least = is_list ? Feature::MinItems : Feature::MinEntries;
  const Feature greatest = is_list ? Feature::MaxItems : Feature::MaxEntries;
  body.slot("multivalued") = true;
  if (const std::optional<std::int64_t> count = least_count(container.facts, least)) {
    if (*count > 0) body.slot("minimum_cardinality") = *count;
    keep_counts(container.facts, least, tally);
  }
  if (const std::optional<std::int64_t> count = greatest_count(container.facts, greatest)) {
    body.slot("maximum_cardinality") = *count;
    keep_counts(container.facts, greatest, tally);
  }
}

void write_uniqueness(const Shape& list, Tally& tally, Value& body) {
  if (!list.is(Shape::Kind::List)) return;
  for (const Fact& fact : list.facts) {
    if (fact.feature != Feature::UniqueItems) continue;
    if (fact.value.is_true()) body.slot("list_elements_unique") = true;
    tally.keep(fact);
  }
}

}  // namespace coremodels::linkml
