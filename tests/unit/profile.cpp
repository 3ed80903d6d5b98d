#include "tests/unit/profile.hpp"

#include <fmt/core.h>

#include <set>

#include "core/model/bounds.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/transform/lowering/passes.hpp"

namespace coremodels::testing {
namespace {

std::string values_of(const Facts& facts, std::initializer_list<Feature> features) {
  std::set<std::string> found;
  for (const Fact& fact : facts) {
    if (std::find(features.begin(), features.end(), fact.feature) != features.end())
      found.insert(fmt::format("{} {}", describe(fact.feature).name, canonical_json(fact.value)));
  }
  return join({found.begin(), found.end()}, ", ");
}

bool holds_integers(const Shape& shape) {
  return shape.is(Primitive::Integer) || (shape.is(Primitive::Decimal) && shape.scalar.scale == 0);
}

std::string type_of(const Schema& schema, const Shape& shape) {
  if (shape.is_container())
    return (shape.is(Shape::Kind::List) ? "list of " : "map of ") + type_of(schema, shape.item());
  if (schema.taxonomy_of(shape) != nullptr) return "string";
  if (schema.record_of(shape) != nullptr) return "record";
  if (!shape.is(Shape::Kind::Scalar) || has(shape.facts, Feature::Untyped)) return "other";
  if (holds_integers(shape)) return "integer";  // its size is in its range
  if (shape.scalar == Scalar{Primitive::Decimal}) return "number";
  Scalar scalar = shape.scalar;
  if (!scalar.is_numeric()) scalar.scale = Scalar::kUnstated;  // a source that states no precision is held by any
  return describe(scalar);
}

std::string bounds_of(const Shape& shape) {
  using enum Feature;
  if (!holds_integers(shape))
    return values_of(shape.facts, {Minimum, ExclusiveMinimum, Maximum, ExclusiveMaximum, MultipleOf});
  Range range = range_of(shape.scalar);
  for (const Fact& fact : shape.facts) {
    if (!is_bound(fact.feature)) continue;
    const bool is_exclusive = fact.feature == ExclusiveMinimum || fact.feature == ExclusiveMaximum;
    const int direction = direction_of(fact.feature);
    const coremodels::Number bound(is_exclusive ? std::to_string(fact.value.integer().value_or(0) + direction)
                                                : fact.value.text());
    if (range.contains(bound)) (direction > 0 ? range.least : range.greatest) = bound;
  }
  return fmt::format("{}..{} {}", range.least ? range.least->canonical() : "",
                     range.greatest ? range.greatest->canonical() : "", values_of(shape.facts, {MultipleOf}));
}

std::string terms_of(const Schema& schema, const Shape& shape) {
  std::set<std::string> terms;
  if (const Type* taxonomy = schema.taxonomy_of(shape)) {
    for (const Term& term : taxonomy->terms) terms.insert(term.name);
  }
  return join({terms.begin(), terms.end()}, ", ");
}

// A graph holds a map as a list of entries, whose `value` has the limits.
const Shape& leaf_of(const Schema& schema, const Shape& shape) {
  if (!shape.is_container()) return shape;
  const Type* entry = schema.record_of(shape.item());
  const bool is_entry = entry != nullptr && entry->elements.size() == 2 && entry->elements.back().name == "value";
  return is_entry ? entry->elements.back().shape : shape.item();
}

Profile profile_of(const Schema& schema, const Element& element) {
  using enum Feature;
  const Shape& shape = element.shape;
  const Shape& leaf = leaf_of(schema, shape);
  return {
      {"type", type_of(schema, shape)},
      {"presence", element.required && !shape.nullable                                         ? "always"
                   : shape.is_container() && !shape.nullable && !schema.tells_absent_from_null ? kEmptyIfAbsent
                                                                                               : "sometimes"},
      {"range", bounds_of(leaf)},
      {"length", values_of(leaf.facts, {MinLength, MaxLength})},
      {"pattern", values_of(leaf.facts, {Pattern})},
      {"count", values_of(shape.facts, {MinItems, MaxItems})},
      {"values", terms_of(schema, leaf)},
      {"description", values_of(element.facts, {Description})},
      {"default", values_of(element.facts, {Default})},
      {"mapping", values_of(element.facts, {Mapping})},
  };
}

}  // namespace

std::map<std::string, Profile> profiles_of(Schema schema) {
  Tally unreported(number_nodes(schema), "");
  lowering::normalise(schema, unreported);
  std::map<std::string, Profile> profiles;
  for (const Type& type : schema.types) {
    if (!type.is(Type::Kind::Record)) continue;
    profiles[type.name] = {{"description", values_of(type.facts, {Feature::Description})},
                           {"keys", values_of(type.facts, {Feature::PrimaryKey, Feature::UniqueKey})}};
    for (const Element& element : type.elements) profiles[type.name + "." + element.name] = profile_of(schema, element);
  }
  return profiles;
}

}  // namespace coremodels::testing
