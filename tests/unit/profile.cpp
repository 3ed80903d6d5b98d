#include "tests/unit/profile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/model/bounds.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/transform/lowering/passes.hpp"
#include "formats/common/semantic/graphs.hpp"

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
  const auto is_text = [](const Shape& branch) { return branch.is(Primitive::String); };
  if (shape.is(Shape::Kind::Union) && std::ranges::all_of(shape.members, is_text)) return "string";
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
  const bool takes_null = shape.nullable && !shape.is(Shape::Kind::Any);  // there it is one value among others
  return {
      {"type", type_of(schema, shape)},
      {"presence", element.required && !takes_null                                             ? "always"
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

std::string outline_of(const Schema& schema, const Shape& shape);

std::string outline_of(const Schema& schema, const Fact& fact) {
  // A key's name, and a title's language, may be the format's own.
  const bool has_key =
      fact.is_native() || fact.feature == Feature::PatternContent || fact.feature == Feature::Condition;
  Value value = fact.value.is_true() ? Value() : fact.value;  // a flag need have no value
  if (fact.feature == Feature::AllowedValues) std::erase_if(value.edit_items(), std::mem_fn(&Value::is_null));
  std::string text =
      fmt::format("{} {} {}", describe(fact.feature).name, has_key ? fact.key : "", canonical_json(value));
  for (const Shape& part : fact.shapes) text += " (" + outline_of(schema, part) + ")";
  return text;
}

std::string outline_of(const Schema& schema, const Shape& shape) {
  std::set<std::string> parts;
  for (const Shape& member : shape.members) parts.insert(outline_of(schema, member));
  for (const Fact& fact : shape.facts) {
    if (fact.is_constraint() && !is_bound(fact.feature) && fact.feature != Feature::Exclusive)
      parts.insert(outline_of(schema, fact));
  }
  return fmt::format("{}[{}]", type_of(schema, shape), join({parts.begin(), parts.end()}, ", "));
}

void add_own_aspects(const Schema& schema, const Facts& facts, Profile& profile) {
  for (const Fact& fact : facts) {
    const std::string aspect = aspect_of(fact.feature);
    const bool is_own =
        aspect == describe(fact.feature).name && !is_one_of(aspect, {"description", "default", "mapping", "pattern"});
    if (is_own) profile[aspect] += outline_of(schema, fact) + ";";
  }
}

}  // namespace

std::string aspect_of(Feature feature) {
  using enum Feature;
  if (is_bound(feature) || feature == MultipleOf) return "range";
  if (feature == MinLength || feature == MaxLength) return "length";
  if (feature == MinItems || feature == MaxItems) return "count";
  if (feature == PrimaryKey || feature == UniqueKey) return "keys";
  // These are worked into the shapes and the fields before a profile is taken.
  if (feature == AnyOf || feature == OneOf) return "branches";
  if (feature == AllOf || feature == Extends) return "type";
  return describe(feature).role == Role::Form ? "" : std::string(describe(feature).name);
}

std::map<std::string, Profile> profiles_of(Schema schema) {
  Tally unreported(number_nodes(schema), "");
  lowering::normalise(schema, unreported);
  std::map<std::string, Profile> profiles;
  for (const Type& type : schema.types) {
    if (!type.is(Type::Kind::Record)) continue;
    profiles[type.name] = {{"description", values_of(type.facts, {Feature::Description})},
                           {"keys", values_of(type.facts, {Feature::PrimaryKey, Feature::UniqueKey})}};
    add_own_aspects(schema, type.facts, profiles[type.name]);
    for (const Element& element : type.elements) {
      Profile& profile = profiles[type.name + "." + element.name] = profile_of(schema, element);
      for (const Facts* facts : {&element.facts, &element.shape.facts}) add_own_aspects(schema, *facts, profile);
      if (element.shape.is(Shape::Kind::List) && semantic::is_about_graphs(schema))
        profile["unique-items"] = outline_of(schema, Fact(Feature::UniqueItems, true, {})) + ";";
      if (element.shape.is(Shape::Kind::Union)) profile["branches"] = outline_of(schema, element.shape);
    }
  }
  add_own_aspects(schema, schema.facts, profiles["$"]);
  return profiles;
}

}  // namespace coremodels::testing
