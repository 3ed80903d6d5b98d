#include <algorithm>
#include <unordered_set>

#include "core/transform/lowering/families.hpp"
#include "core/transform/lowering/normaliser.hpp"

namespace coremodels::lowering {
namespace {

// A nested union's own constraints hold for each of its branches.
void lift_nested_unions(Shape& shape) {
  std::vector<Shape> flat;
  for (Shape& branch : shape.members) {
    if (!branch.is(Shape::Kind::Union)) {
      flat.push_back(std::move(branch));
      continue;
    }
    shape.nullable |= branch.nullable;
    append(shape.facts, take(branch.facts, Feature::Exclusive));
    const Facts constraints = take_if(branch.facts, std::mem_fn(&Fact::is_constraint));
    for (Shape& inner : branch.members) {
      append(inner.facts, constraints);
      flat.push_back(std::move(inner));
    }
  }
  shape.members = std::move(flat);
}

}  // namespace

Fact Normaliser::as_alternatives(Shape choices, Tally& tally) {
  Fact alternatives(Feature::AnyOf, std::move(choices.members), choices.where);
  // A union is no fact, so the record on it has to be written here.
  const Facts exclusive = take(choices.facts, Feature::Exclusive);
  if (exclusive.empty()) {
    tally.note(choices, Cause::ConditionDropped, "The rule that one of the alternatives matches is not enforced.");
  } else {
    alternatives.feature = Feature::OneOf;
    alternatives.id = exclusive.front().id;
  }
  return alternatives;
}

Shape Normaliser::simplify_union(Shape shape, Place place) {
  lift_nested_unions(shape);
  if (has(shape.facts, Feature::Exclusive)) {
    if (shape.members.size() < 2 || are_disjoint(schema_, shape.members, Records::AssumeOverlap)) {
      tally_.settle_all(take(shape.facts, Feature::Exclusive));
    } else if (!are_disjoint(schema_, shape.members, Records::AssumeDisjoint)) {
      // Said now, because the overlap is no longer to be seen once null and the enums are merged.
      for (const Fact& fact : shape.facts) {
        if (fact.feature != Feature::Exclusive) continue;
        tally_.note(fact, Cause::ExclusivityDropped, "A value that matches several alternatives is no longer refused.");
      }
    }
  }
  for (Shape& branch : shape.members) {
    shape.nullable |= branch.nullable;
    branch.nullable = branch.is(Shape::Kind::Any);
  }
  std::erase_if(shape.members, [](const Shape& branch) { return branch.is(Shape::Kind::Never); });
  merge_enum_branches(shape, place);

  if (shape.members.size() == 1) {
    Shape only = std::move(shape.members.front());
    only.nullable = shape.nullable;
    append(shape.facts, std::move(only.facts));
    only.facts = std::move(shape.facts);
    return only;
  }
  if (shape.members.empty()) {
    shape.kind = Shape::Kind::Never;
  } else if (std::ranges::all_of(shape.members, [](const Shape& branch) { return branch.is(Shape::Kind::Any); })) {
    Shape tests = Shape::any(shape.where);
    tests.id = shape.id;
    tests.facts = take_if(shape.facts, [](const Fact& fact) { return fact.feature != Feature::Exclusive; });
    tests.facts.push_back(as_alternatives(std::move(shape), tally_));
    return tests;
  }
  return shape;
}

// A union of unnamed enums, as a list of constants with a description each, is one enum.
void Normaliser::merge_enum_branches(Shape& shape, Place place) {
  const auto is_plain_enum = [&](const Shape& branch) {
    const Type* taxonomy = schema_.taxonomy_of(branch);
    return taxonomy != nullptr && taxonomy->anonymous && std::ranges::none_of(branch.facts, &Fact::is_constraint);
  };
  if (std::ranges::count_if(shape.members, is_plain_enum) < 2) return;

  const TypeId id = invent(Type::Kind::Taxonomy, place, shape);
  Type& merged = schema_.types[id];
  std::unordered_set<std::string> seen;
  std::vector<Shape> branches;
  for (Shape& branch : shape.members) {
    if (!is_plain_enum(branch)) {
      branches.push_back(std::move(branch));
      continue;
    }
    const Type& part = schema_.types[branch.target];
    charge(part.terms.size(), branch.where);
    if (seen.empty()) {
      merged.id = part.id;
      branches.push_back(Shape::reference(id, branch.where));
      branches.back().id = branch.id;
      branches.back().defines_target = true;
    } else {
      tally_.settle(part);
    }
    for (const Term& term : part.terms) {
      if (!seen.insert(term.name).second) {
        tally_.settle(term);
        continue;
      }
      merged.terms.push_back(term);
      if (part.terms.size() == 1) append(merged.terms.back().facts, branch.facts);
    }
  }
  shape.members = std::move(branches);
}

}  // namespace coremodels::lowering
