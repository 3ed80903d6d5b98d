#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "core/model/naming.hpp"
#include "core/model/verify.hpp"
#include "core/model/walk.hpp"
#include "core/text/json.hpp"
#include "core/transform/lowering/families.hpp"
#include "core/transform/lowering/inheritance.hpp"
#include "core/transform/lowering/passes.hpp"

namespace coremodels::lowering {
namespace {

// The one name that a shape requires, if that is all it says.
std::optional<std::string> required_alone(const Shape& shape) {
  if (!shape.is(Shape::Kind::Any) || shape.facts.size() != 1) return std::nullopt;
  const Fact& fact = shape.facts.front();
  if (fact.feature != Feature::RequiredNames || fact.value.items().size() != 1) return std::nullopt;
  return fact.value.items().front().text();
}

// Whether the shape says that none of `names` is present.
bool forbids_all(const Shape& shape, const std::set<std::string>& names) {
  const Fact* negation = shape.facts.size() == 1 ? find(shape.facts, Feature::Condition, "not") : nullptr;
  const Fact* listed = negation != nullptr ? find(negation->shapes.front().facts, Feature::AnyOf) : nullptr;
  if (listed == nullptr || negation->shapes.front().facts.size() != 1) return false;
  std::set<std::string> forbidden;
  for (const Shape& branch : listed->shapes) forbidden.insert(required_alone(branch).value_or(""));
  return forbidden == names;
}

// Alternatives that each only require one field are a choice among those fields.
bool become_choice(const Fact& fact, Type& record, Tally& tally) {
  if (fact.feature != Feature::OneOf) return false;
  std::set<std::string> names;
  for (const Shape& alternative : fact.shapes) {
    if (auto name = required_alone(alternative)) names.insert(*name);
  }
  const bool may_be_empty = names.size() + 1 == fact.shapes.size() && forbids_all(fact.shapes.back(), names);
  std::vector<Element*> members;
  for (Element& element : record.elements) {
    if (names.contains(element.name) && !element.required && element.choice.empty()) members.push_back(&element);
  }
  if (names.size() < 2 || members.size() + (may_be_empty ? 1 : 0) != fact.shapes.size()) return false;

  walk(fact, [&](const Fact& inner) { tally.settle(inner); });
  Choice& choice = record.choices.emplace_back();
  static_cast<Node&>(choice) = fact;
  choice.name = record.choices.size() == 1 ? "choice" : fmt::format("choice_{}", record.choices.size());
  choice.required = !may_be_empty;
  choice.invented = true;
  for (Element* member : members) member->choice = choice.name;
  return true;
}

// The shapes that patterns or positions give to some members become branches of the shape of all.
void pool_members(Shape& item, Facts partial, Tally& tally) {
  if (partial.empty()) return;
  Shape pooled = Shape::any_of({}, item.where);
  pooled.id = item.id;
  for (Fact& fact : partial) {
    tally.replace(fact, cause_when_lost(fact.feature),
                  fact.feature == Feature::Tuple
                      ? "Each item may be of any of the types that the source gives by position."
                      : fmt::format("Property names are not matched against '{}'.", fact.key));
    std::move(fact.shapes.begin(), fact.shapes.end(), std::back_inserter(pooled.members));
  }
  if (!is_unconstrained(item)) {
    pooled.members.push_back(std::move(item));
  } else if (std::ranges::none_of(pooled.members, is_unconstrained)) {
    tally.note(item, Cause::TypeNarrowed, "The other members may hold anything in the source; here they may not.");
  }
  item = std::move(pooled);
}

void give_extra_properties_a_field(Type& record, Tally& tally) {
  Facts patterns = take(record.facts, Feature::PatternContent);
  Facts typed =
      take_if(record.facts, [](const Fact& f) { return f.feature == Feature::OpenContent && !allows_anything(f); });
  if (patterns.empty() && typed.empty()) return;
  const Node origin = typed.empty() ? patterns.front() : typed.front();
  Shape values = Shape::any_of({}, origin.where);
  for (Fact& fact : typed) {
    tally.settle(fact);
    values.members.push_back(std::move(fact.shapes.front()));
  }
  pool_members(values, std::move(patterns), tally);

  NameScope names;
  for (const Element& element : record.elements) names.reserve(element.name);
  const Element& extra = record.elements.emplace_back(
      Element::invent(names.claim("additional_properties"), Shape::map(std::move(values), origin.where), true, origin));
  tally.note(origin, Cause::ExtraPropertiesField, fmt::format("Undeclared properties go in the map '{}'.", extra.name));
}

void close_record(Type& record, Tally& tally) {
  std::erase_if(record.facts, [&](const Fact& fact) { return become_choice(fact, record, tally); });
  const Facts closers = take_if(record.facts, [](const Fact& fact) {
    return fact.feature == Feature::Unevaluated && fact.shapes.front().is(Shape::Kind::Never);
  });
  tally.settle_all(closers);
  if (!closers.empty()) tally.settle_all(take_if(record.facts, allows_anything));
  give_extra_properties_a_field(record, tally);
}

void drop_conditions(Facts& facts, Supported supported = {}) {
  std::erase_if(facts, [&](const Fact& fact) {
    const bool stays = fact.feature == Feature::ForeignKey ||
                       (supported.inheritance && fact.feature == Feature::Extends) ||
                       (supported.open_records && allows_anything(fact));
    return !fact.shapes.empty() && !stays;
  });
}

std::string structure_of(const Shape& shape) {
  std::string key = fmt::format("{} {} {} {}(", static_cast<int>(shape.kind), shape.nullable, describe(shape.scalar),
                                shape.is(Shape::Kind::Reference) ? shape.target : 0);
  for (const Shape& member : shape.members) key += structure_of(member);
  return key + ")";
}

// `kept` stands for `twin` too, so it keeps only the constraints that both have.
void keep_shared_constraints(Shape& kept, const Shape& twin, Tally& tally) {
  std::erase_if(kept.facts, [&](const Fact& fact) {
    const Fact* same = find(twin.facts, fact.feature, fact.key);
    const bool shared = same != nullptr && canonical_json(same->value) == canonical_json(fact.value);
    if (shared) tally.settle(*same);
    if (shared || !fact.is_constraint()) return false;
    tally.replace(fact, cause_when_lost(fact.feature),
                  fmt::format("Alternatives of one type are merged, so the {} of one is not enforced.",
                              describe(fact.feature).noun));
    return true;
  });
  for (std::size_t at = 0; at < kept.members.size(); ++at)
    keep_shared_constraints(kept.members[at], twin.members[at], tally);
}

void merge_twin_branches(Shape& shape, Tally& tally) {
  for (Shape& member : shape.members) merge_twin_branches(member, tally);
  if (!shape.is(Shape::Kind::Union)) return;
  std::vector<Shape> distinct;
  std::unordered_map<std::string, std::size_t> index;
  for (Shape& branch : shape.members) {
    const auto [entry, is_new] = index.try_emplace(structure_of(branch), distinct.size());
    if (is_new) {
      distinct.push_back(std::move(branch));
    } else {
      keep_shared_constraints(distinct[entry->second], branch, tally);
    }
  }
  shape.members = std::move(distinct);
  if (shape.members.size() > 1) return;
  Shape only = std::move(shape.members.front());
  only.nullable = shape.nullable;
  append(only.facts, std::move(shape.facts));
  shape = std::move(only);
}

void turn_into_record(Type& alias, Tally& tally) {
  tally.note(alias, Cause::Wrapped, "The type is no record, so it is written as one with the single field 'value'.");
  alias.kind = Type::Kind::Record;
  alias.elements.push_back(Element::invent("value", std::exchange(alias.aliased, {}), true, alias));
  alias.elements.back().facts = take(alias.facts, Feature::Default);
}

void remove_impossible(Type& record, Tally& tally) {
  std::erase_if(record.elements, [&](const Element& field) { return !field.required && field.shape.is_impossible(); });
  walk(record, [&](Shape& shape) {
    if (!shape.is_impossible()) return;
    tally.note(shape, Cause::TypeWidened, fmt::format("The source allows no value here; {} does.", tally.target()));
    shape.nullable = true;
  });
}

}  // namespace

void reduce_to_records(Schema& schema, Tally& tally, Supported supported) {
  if (!supported.inheritance && is_too_large_to_flatten(schema)) nest_parents(schema, tally);
  normalise(schema, tally, supported);
  walk(schema, [&](Shape& shape) {
    if (has(shape.facts, Feature::Exclusive) && shape.is(Shape::Kind::Union) &&
        are_disjoint(schema, shape.members, Records::Compare)) {
      tally.settle_all(take(shape.facts, Feature::Exclusive));
    }
  });
  for (Type& type : schema.types) {
    if (type.is(Type::Kind::Record)) close_record(type, tally);
    drop_conditions(type.facts, supported);
    walk(type, [&](Shape& shape) {
      const Feature partial = shape.is(Shape::Kind::List) ? Feature::Tuple : Feature::PatternContent;
      if (shape.is_container()) pool_members(shape.item(), take(shape.facts, partial), tally);
      drop_conditions(shape.facts);
    });
    for (Element& element : type.elements) drop_conditions(element.facts);
  }
  drop_conditions(schema.facts);
  normalise(schema, tally, supported);  // of the unions just made

  for (Type& type : schema.types) {
    const bool is_spared = supported.scalar_aliases && names_a_scalar(schema, type);
    if (type.is(Type::Kind::Alias) && !is_spared) turn_into_record(type, tally);
    walk(type, [](Shape& shape) { drop_conditions(shape.facts); });
    for (Element& element : type.elements) merge_twin_branches(element.shape, tally);
    remove_impossible(type, tally);
  }
  prune(schema);
  verify_after("reduce_to_records", schema);
}

}  // namespace coremodels::lowering
