#include <fmt/core.h>

#include "core/model/naming.hpp"
#include "core/model/verify.hpp"
#include "core/model/walk.hpp"
#include "core/text/json.hpp"
#include "core/text/limits.hpp"
#include "core/transform/lowering/families.hpp"
#include "core/transform/lowering/inheritance.hpp"
#include "core/transform/lowering/normaliser.hpp"
#include "core/transform/lowering/passes.hpp"

namespace coremodels::lowering {
namespace {

// A larger alias is not copied into each use: a chain of them would grow exponentially.
constexpr std::size_t kLargestInlined = 120;

bool is_conjunct(const Fact& fact) {
  return fact.feature == Feature::AllOf || fact.feature == Feature::AnyOf || fact.feature == Feature::OneOf;
}

// Whether the fact adds to a record or makes a field required, which the record's other users must not see.
bool reshapes_record(const Fact& fact) { return merges_records(fact) && fact.feature != Feature::AllOf; }

std::vector<Shape> conjuncts_of(Fact fact) {
  if (fact.feature == Feature::AllOf) return std::move(fact.shapes);
  std::vector<Shape> one;
  one.push_back(Shape::any_of(std::move(fact.shapes), fact.where));
  if (fact.feature == Feature::OneOf) {
    one.back().facts.emplace_back(Feature::Exclusive, Value(), fact.where).id = fact.id;
  }
  one.back().id = fact.id;
  return one;
}

}  // namespace

void normalise(Schema& schema, Tally& tally, Supported supported) {
  if (!supported.inheritance) flatten_inheritance(schema, tally);
  Normaliser(schema, tally, supported).run();
  prune(schema);
  verify_after("normalise", schema);
}

void Normaliser::run() {
  // Aliases first, so that each can lend its name to a record that it is the first to need.
  const std::size_t declared = schema_.types.size();
  for (TypeId id = 0; id < declared; ++id) {
    if (schema_.types[id].is(Type::Kind::Alias)) finish(id);
  }
  for (TypeId id = 0; id < schema_.types.size(); ++id) finish(id);
  retire_aliases();
}

Normaliser::Status& Normaliser::status(TypeId id) {
  if (id >= statuses_.size()) statuses_.resize(id + 1);
  return statuses_[id];
}

void Normaliser::finish(TypeId id) {
  if (status(id).progress != Progress::Pending) return;
  const DepthGuard guard(depth_, schema_.types[id].where);
  status(id).progress = Progress::Active;
  if (schema_.types[id].is(Type::Kind::Alias)) finish_alias(id);
  if (schema_.types[id].is(Type::Kind::Record)) flatten(id);
  status(id).progress = Progress::Done;
}

void Normaliser::finish_alias(TypeId id) {
  Type& alias = schema_.types[id];
  Shape shape = resolve(std::move(alias.aliased), {alias, ""});
  const bool defines_type = shape.is(Shape::Kind::Reference) && shape.defines_target &&
                            schema_.types[shape.target].anonymous && !alias.anonymous;
  if (defines_type) {
    Type& heir = schema_.types[shape.target];
    tally_.settle(heir);
    static_cast<Node&>(heir) = alias;
    heir.name = alias.name;
    heir.path = alias.path;
    heir.scope = alias.scope;
    heir.imported = alias.imported;
    heir.anonymous = false;
    add_annotations(heir.facts, std::exchange(alias.facts, {}));
    alias.anonymous = true;
  }
  alias.aliased = std::move(shape);
  status(id).stays_alias |= !defines_type && count_nodes(alias.aliased) > kLargestInlined;
  status(id).stays_alias |= supported_.scalar_aliases && names_a_scalar(schema_, alias);
}

void Normaliser::retire_aliases() {
  if (schema_.root && schema_.types[*schema_.root].is(Type::Kind::Alias) && !status(*schema_.root).stays_alias) {
    Type& root = schema_.types[*schema_.root];
    if (root.aliased.is(Shape::Kind::Reference) && (root.anonymous || !root.aliased.nullable)) {
      status(*schema_.root).was_inlined = true;
      schema_.root = root.aliased.target;
      add_annotations(schema_.types[*schema_.root].facts, std::exchange(root.facts, {}));
    }
  }
  for (TypeId id = 0; id < schema_.types.size(); ++id) {
    Type& alias = schema_.types[id];
    if (!alias.is(Type::Kind::Alias) || !status(id).was_inlined || status(id).stays_alias) continue;
    if (schema_.root == id) continue;
    if (!alias.anonymous) {
      tally_.note(alias, Cause::AliasInlined, "The type has no name of its own: it is written out where it is used.");
    }
    tally_.settle(alias);
    alias.anonymous = true;
  }
}

Shape Normaliser::inline_alias(Shape reference) {
  const TypeId id = reference.target;
  finish(id);
  if (status(id).progress == Progress::Active) status(id).stays_alias = true;
  if (status(id).stays_alias) return reference;
  status(id).was_inlined = true;
  const Type& alias = schema_.types[id];
  Shape shape = alias.aliased;
  charge(count_nodes(shape), reference.where);
  walk(shape, [](Shape& inner) { inner.defines_target = false; });
  shape.nullable |= reference.nullable;
  // The annotations at the use come first, and so win.
  append(reference.facts, std::move(shape.facts));
  append(reference.facts, alias.facts);
  shape.facts = std::move(reference.facts);
  // What befalls a scalar's type is reported at each field that has it.
  if (!shape.is(Shape::Kind::Union)) static_cast<Node&>(shape) = reference;
  return shape;
}

Shape Normaliser::resolve(Shape shape, Place place) {
  const DepthGuard guard(depth_, shape.where);
  std::erase_if(shape.facts, [](const Fact& fact) { return fact.feature == Feature::Spelling; });
  Facts conjuncts = take_if(shape.facts, is_conjunct);
  resolve_inside(shape.facts, place);
  for (Shape& member : shape.members) {
    member = resolve(std::move(member), place);
    // An item or branch has no element to describe, so its description is that of the record that it defines.
    if (member.defines_target && schema_.record_of(member) != nullptr) {
      add_annotations(schema_.types[member.target].facts, take(member.facts, Feature::Description));
    }
  }
  if (schema_.target_of(shape, Type::Kind::Alias) != nullptr) shape = inline_alias(std::move(shape));
  if (shape.is(Shape::Kind::Union)) shape = simplify_union(std::move(shape), place);
  for (Fact& fact : conjuncts) {
    tally_.settle(fact);
    for (Shape& part : conjuncts_of(std::move(fact))) {
      shape = intersect(std::move(shape), resolve(std::move(part), place), place);
    }
  }
  return tidy(std::move(shape), place);
}

void Normaliser::resolve_inside(Facts& facts, Place place) {
  for (Fact& fact : facts) {
    for (Shape& shape : fact.shapes) shape = resolve(std::move(shape), place);
  }
}

// Puts each constraint where it can apply.
Shape Normaliser::tidy(Shape shape, Place place) {
  if (shape.is(Shape::Kind::Union)) {
    const Facts tests = take_if(shape.facts, [](const Fact& f) { return describe(f.feature).domain != Domain::All; });
    if (tests.empty()) return shape;
    charge(tests.size() * shape.members.size(), shape.where);
    for (Shape& branch : shape.members) {
      append(branch.facts, tests);
      branch = tidy(std::move(branch), place);
    }
    return shape;
  }
  const Family family = family_of(schema_, shape);
  tally_.settle_all(take_if(shape.facts, [&](const Fact& f) { return !can_test(describe(f.feature).domain, family); }));
  if (schema_.record_of(shape) == nullptr) return shape;

  Facts changes = take_if(shape.facts, reshapes_record);
  if (changes.empty()) return shape;
  const TypeId id = invent(Type::Kind::Record, place, shape);
  Shape base = Shape::reference(shape.target, shape.where);
  schema_.types[id].facts.emplace_back(Feature::AllOf, std::vector{std::move(base)}, shape.where);
  append(schema_.types[id].facts, std::move(changes));
  shape.target = id;
  shape.defines_target = true;
  return shape;
}

// Of two annotations of one kind the first stays; the second is lost unless it says the same.
void Normaliser::add_annotations(Facts& to, Facts annotations) {
  for (Fact& fact : annotations) {
    const Fact* present = find(to, fact.feature, fact.key);
    if (present == nullptr) {
      to.push_back(std::move(fact));
    } else if (canonical_json(present->value) == canonical_json(fact.value)) {
      tally_.settle(fact);
    }
  }
}

TypeId Normaliser::invent(Type::Kind kind, Place place, const Node& origin) {
  charge(1, origin.where);
  Type type;
  type.kind = kind;
  type.name = place.part.empty() ? place.owner.name : nested_type_name(place.owner.name, place.part);
  type.scope = place.owner.scope;
  type.path = place.part.empty() ? place.owner.path : fmt::format("{}.{}", place.owner.path, place.part);
  type.anonymous = true;
  static_cast<Node&>(type) = origin;
  return *invented_.insert(schema_.add(std::move(type))).first;
}

}  // namespace coremodels::lowering
