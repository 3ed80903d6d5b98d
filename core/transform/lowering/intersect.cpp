#include <unordered_map>

#include "core/model/walk.hpp"
#include "core/text/limits.hpp"
#include "core/transform/lowering/families.hpp"
#include "core/transform/lowering/normaliser.hpp"

namespace coremodels::lowering {
namespace {

constexpr std::size_t kMostBranchPairs = 64;
constexpr int kMostOpenAliases = 4;  // two recursive aliases could be opened for ever

Shape with_facts_of(Shape shape, Facts first, Facts second) {
  append(first, std::move(second));
  shape.facts = std::move(first);
  return shape;
}

// What cannot be merged stays a fact, which is compared and reported like any other.
Shape unmerged(Shape one, Shape other, Tally& tally) {
  tally.note(other, Cause::ConditionDropped, "The rule that this schema matches as well is not enforced.");
  Fact rest(Feature::Consequence, Value(), other.where, "allOf");
  rest.shapes.push_back(std::move(other));
  one.facts.push_back(std::move(rest));
  return one;
}

bool is_bare_map(const Shape& shape) {
  return shape.is(Shape::Kind::Map) && is_unconstrained(shape.item()) && !has(shape.facts, Feature::PatternContent);
}

}  // namespace

void Normaliser::forget_untyped(Shape& shape) {
  tally_.settle_all(take(shape.facts, Feature::Untyped));
  if (shape.defines_target && schema_.types[shape.target].anonymous) {
    tally_.settle_all(take(schema_.types[shape.target].facts, Feature::Untyped));
  }
}

// One level of an alias that is too large or recursive to inline.
Shape Normaliser::opened(Shape shape) {
  const Type* alias = schema_.target_of(shape, Type::Kind::Alias);
  if (alias == nullptr || status(shape.target).progress != Progress::Done) return shape;
  Shape inside = alias->aliased;
  charge(count_nodes(inside), shape.where);
  walk(inside, [](Shape& inner) { inner.defines_target = false; });
  inside.nullable |= shape.nullable;
  append(inside.facts, std::move(shape.facts));
  return inside;
}

Shape Normaliser::intersect(Shape one, Shape other, Place place) {
  const DepthGuard guard(depth_, one.where);
  if (other.is(Shape::Kind::Any)) {
    append(one.facts, std::move(other.facts));
    return one;
  }
  if (one.is(Shape::Kind::Any)) {
    Facts second = std::move(other.facts);
    return with_facts_of(std::move(other), std::move(one.facts), std::move(second));
  }
  const auto is_alias = [&](const Shape& shape) { return schema_.target_of(shape, Type::Kind::Alias) != nullptr; };
  if (is_alias(one) || is_alias(other)) {
    if (open_aliases_ >= kMostOpenAliases) return unmerged(std::move(one), std::move(other), tally_);
    const DepthGuard opening(open_aliases_, one.where);
    one = opened(std::move(one));
    other = opened(std::move(other));
    if (is_alias(one) || is_alias(other)) return unmerged(std::move(one), std::move(other), tally_);
    return intersect(std::move(one), std::move(other), place);
  }

  const bool one_untyped = is_untyped(schema_, one);
  const bool other_untyped = is_untyped(schema_, other);
  const bool nullable =
      (one.nullable || one_untyped) && (other.nullable || other_untyped) && !(one_untyped && other_untyped);
  Shape result;
  if (one.is(Shape::Kind::Union) && other.is(Shape::Kind::Union) &&
      one.members.size() * other.members.size() > kMostBranchPairs) {
    return unmerged(std::move(one), std::move(other), tally_);
  }
  if (one.is(Shape::Kind::Union)) {
    result = distribute(std::move(one), other, place);
  } else if (other.is(Shape::Kind::Union) && schema_.record_of(one) != nullptr) {
    result = std::move(one);
    result.facts.push_back(as_alternatives(std::move(other), tally_));
  } else if (other.is(Shape::Kind::Union)) {
    result = distribute(std::move(other), one, place);
  } else if (family_of(schema_, one) == family_of(schema_, other)) {
    if (!other_untyped) forget_untyped(one);
    if (!one_untyped) forget_untyped(other);
    result = intersect_same_family(std::move(one), std::move(other), place);
  } else if (one_untyped || other_untyped) {  // what the untyped side says is about another kind of value
    result = other_untyped ? std::move(one) : std::move(other);
  } else {
    result = Shape::never(one.where);
    result.id = one.id;
  }
  result.nullable = nullable || result.is(Shape::Kind::Any);
  return result;
}

Shape Normaliser::distribute(Shape choices, const Shape& other, Place place) {
  Shape test = other;
  Facts annotations = take_if(test.facts, [](const Fact& fact) { return !fact.is_constraint(); });
  walk(test, [](Shape& inner) { inner.defines_target = false; });
  charge(count_nodes(test) * choices.members.size(), choices.where);
  for (Shape& branch : choices.members) branch = tidy(intersect(std::move(branch), test, place), place);
  append(choices.facts, std::move(annotations));
  if (!is_untyped(schema_, other)) tally_.settle_all(take(choices.facts, Feature::Untyped));
  return simplify_union(std::move(choices), place);
}

Shape Normaliser::intersect_same_family(Shape one, Shape other, Place place) {
  if (family_of(schema_, one) == Family::Object) return intersect_objects(std::move(one), std::move(other), place);
  Facts first = std::move(one.facts);
  Facts second = std::move(other.facts);
  if (one.is(Shape::Kind::List)) {
    one.item() = tidy(intersect(std::move(one.item()), std::move(other.item()), place), place);
  } else if (one.is(Shape::Kind::Reference) && other.is(Shape::Kind::Reference)) {
    one = intersect_taxonomies(std::move(one), other, place);
  } else if (other.is(Shape::Kind::Reference)) {
    one = std::move(other);
  } else if (one.is(Shape::Kind::Scalar) && (one.is(Primitive::String) || holds(one.scalar, other.scalar) ||
                                             (other.is(Primitive::Integer) && !one.is(Primitive::Integer)))) {
    one.scalar = other.scalar;
  }
  return with_facts_of(std::move(one), std::move(first), std::move(second));
}

Shape Normaliser::intersect_objects(Shape one, Shape other, Place place) {
  const bool both_maps = one.is(Shape::Kind::Map) && other.is(Shape::Kind::Map);
  if (both_maps) one.item() = tidy(intersect(std::move(one.item()), std::move(other.item()), place), place);
  if (both_maps || is_bare_map(other) || (one.kind == other.kind && one.target == other.target)) {
    append(one.facts, std::move(other.facts));
    return one;
  }
  if (is_bare_map(one)) {
    Facts second = std::move(other.facts);
    return with_facts_of(std::move(other), std::move(one.facts), std::move(second));
  }

  Shape result = Shape::reference(0, one.where);
  result.id = one.id;
  result.defines_target = true;
  std::set<TypeId> parts;
  for (Shape* side : {&one, &other}) {
    append(result.facts, take_if(side->facts, [](const Fact& f) { return f.feature != Feature::PatternContent; }));
    const auto known = parts_of_.find(side->target);
    if (known == parts_of_.end()) {
      parts.insert(side->target);
    } else {
      parts.insert(known->second.begin(), known->second.end());
    }
  }
  const bool both_records = one.kind == other.kind;
  if (const auto made = intersections_.find(parts); both_records && made != intersections_.end()) {
    result.target = made->second;
    result.defines_target = false;
    return result;
  }
  charge(parts.size(), result.where);
  result.target = invent(Type::Kind::Record, place, result);
  schema_.types[result.target].facts.emplace_back(Feature::AllOf, std::vector{std::move(one), std::move(other)},
                                                  result.where);
  if (both_records) {
    intersections_[parts] = result.target;
    parts_of_[result.target] = std::move(parts);
  }
  return result;
}

Shape Normaliser::intersect_taxonomies(Shape one, const Shape& other, Place place) {
  const Type& first = schema_.types[one.target];
  const Type& second = schema_.types[other.target];
  std::unordered_map<std::string_view, const Term*> allowed;
  for (const Term& term : second.terms) allowed.emplace(term.name, &term);
  std::vector<Term> terms;
  for (const Term& term : first.terms) {
    const auto twin = allowed.find(term.name);
    if (twin != allowed.end()) add_annotations(terms.emplace_back(term).facts, twin->second->facts);
  }
  charge(first.terms.size() + second.terms.size(), one.where);
  for (const Type* side : {&first, &second}) {
    tally_.settle(*side);
    for (const Term& term : side->terms) tally_.settle(term);
  }
  if (terms.empty()) {
    one.kind = Shape::Kind::Never;
    one.defines_target = false;
  } else if (terms.size() < first.terms.size() && terms.size() == second.terms.size()) {
    return other;
  } else if (terms.size() < first.terms.size()) {
    one.target = invent(Type::Kind::Taxonomy, place, first);
    one.defines_target = true;
    schema_.types[one.target].terms = std::move(terms);
  } else if (one.defines_target) {  // as where `oneOf` describes the values of an `enum`
    schema_.types[one.target].terms = std::move(terms);
  }
  return one;
}

}  // namespace coremodels::lowering
