#include "formats/shex/bodies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "core/model/bounds.hpp"
#include "core/text/json.hpp"
#include "core/text/limits.hpp"
#include "core/transform/lowering/families.hpp"
#include "formats/shex/facts.hpp"
#include "formats/shex/shex.hpp"

namespace coremodels::shex {
namespace {

std::string_view stated(const Facts& facts, Feature feature) {
  const Fact* fact = find(facts, feature);
  return fact != nullptr ? std::string_view(fact->value.text()) : "";
}

bool implies(const Facts& facts, const Fact& wanted) {
  return !wanted.is_constraint() || std::ranges::any_of(facts, [&](const Fact& fact) {
    if (fact.feature != wanted.feature) return false;
    return canonical_json(fact.value) == canonical_json(wanted.value) ||
           (is_bound(fact.feature) && fact.value.is_number() && wanted.value.is_number() &&
            satisfies(Number(fact.value.text()), wanted));
  });
}

// Conservative. A literal has one datatype, so a narrower one is another one.
bool is_within(const Shape& own, const Shape& inherited) {
  if (lowering::is_unconstrained(inherited)) return true;
  const auto agree_on = [&](Feature feature) { return stated(own.facts, feature) == stated(inherited.facts, feature); };
  const bool is_same_type =
      own.kind == inherited.kind &&
      (own.is(Shape::Kind::Reference) ? own.target == inherited.target : own.scalar == inherited.scalar);
  return is_same_type && agree_on(Feature::Format) && agree_on(Feature::NativeType) &&
         std::equal(own.members.begin(), own.members.end(), inherited.members.begin(), inherited.members.end(),
                    is_within) &&
         std::ranges::all_of(inherited.facts, [&](const Fact& fact) { return implies(own.facts, fact); });
}

bool narrows(const Element& own, const Element& inherited) {
  const Cardinality count = cardinality_of(own);
  const Cardinality allowed = cardinality_of(inherited);
  return own.choice.empty() && inherited.choice.empty() && count.least >= allowed.least && count.most <= allowed.most &&
         stated(own.facts, Feature::Mapping) == stated(inherited.facts, Feature::Mapping) &&
         is_within(own.value_shape(), inherited.value_shape());
}

class Planner {
 public:
  Planner(const Schema& schema, Tally& tally)
      : schema_(schema), tally_(tally), bodies_(schema.types.size()), held_(bodies_.size()), started_(bodies_.size()) {}

  std::vector<Body> plan() {
    for (TypeId id = 0; id < bodies_.size(); ++id) schema_.format == kName ? plan_as_written(id) : plan(id);
    return std::move(bodies_);
  }

 private:
  // A field of a record, its own or not, and the shape between whose braces it stands.
  struct PlacedField {
    Field field;
    TypeId lister;
  };
  struct Draft {
    TypeId id;
    std::unordered_map<std::string_view, const Element*> own{};
    std::unordered_map<std::string_view, std::size_t> index{};
    std::vector<PlacedField> held{};
  };

  void plan_as_written(TypeId id) {
    const Type& record = schema_.types[id];
    Body& body = bodies_[id];
    if (const Fact* extends = find(record.facts, Feature::Extends)) {
      tally_.keep_all(*extends);
      for (const Shape& parent : extends->shapes) body.parents.push_back(parent.target);
    }
    for (const Element& element : record.elements) {
      const bool is_narrowing = find(element.facts, Feature::Spelling, key::kNarrows) != nullptr;
      (is_narrowing ? body.narrowed : body.listed).push_back({&element, &record});
    }
  }

  void plan(TypeId id) {
    if (started_[id]) return;
    started_[id] = true;
    const Type& record = schema_.types[id];
    const DepthGuard guard(depth_, record.where);
    Draft draft{id};
    for (const Element& element : record.elements) {
      draft.own[element.name] = &element;
      held_[id].push_back({{&element, &record}, id});  // all that a parent which is also an heir gets to see
    }
    active_.insert(id);
    for (const Fact& fact : record.facts) {
      if (fact.feature != Feature::Extends) continue;
      tally_.keep(fact);
      for (const Shape& parent : fact.shapes) inherit(draft, parent, fact);
    }
    active_.erase(id);
    for (const Element& element : record.elements) {
      const auto found = draft.index.find(element.name);
      if (found == draft.index.end()) {
        draft.held.push_back({{&element, &record}, id});
      } else {
        draft.held[found->second].field = {&element, &record};
      }
    }
    for (const PlacedField& held : draft.held) {
      if (held.lister == id) bodies_[id].listed.push_back(held.field);
      if (held.lister != id && held.field.owner == &record) bodies_[id].narrowed.push_back(held.field);
    }
    held_[id] = std::move(draft.held);
  }

  bool can_extend(const Draft& draft, TypeId parent) const {
    return !active_.contains(parent) && std::ranges::all_of(held_[parent], [&](const PlacedField& held) {
      const Element& inherited = *held.field.element;
      const auto earlier = draft.index.find(inherited.name);
      const auto own = draft.own.find(inherited.name);
      return (earlier == draft.index.end() || draft.held[earlier->second].lister == held.lister) &&
             (own == draft.own.end() || narrows(*own->second, inherited));
    });
  }

  void inherit(Draft& draft, const Shape& parent, const Fact& extends) {
    if (schema_.record_of(parent) == nullptr) {
      return tally_.note(extends, Cause::ConditionDropped,
                         "A parent is no record, so what it demands is not enforced.");
    }
    plan(parent.target);
    growth_.charge(held_[parent.target].size(), parent.where);
    const bool is_extended = can_extend(draft, parent.target);
    for (const PlacedField& held : held_[parent.target]) {
      if (!draft.index.try_emplace(held.field.element->name, draft.held.size()).second) continue;
      draft.held.push_back({held.field, is_extended ? held.lister : draft.id});
    }
    if (is_extended) return bodies_[draft.id].parents.push_back(parent.target);
    bodies_[parent.target].is_copied = true;
    tally_.note(extends, Cause::InheritanceFlattened,
                fmt::format("The fields of {} are copied in: EXTENDS cannot replace a field or take one twice.",
                            schema_.types[parent.target].name));
  }

  const Schema& schema_;
  Tally& tally_;
  std::vector<Body> bodies_;
  std::vector<std::vector<PlacedField>> held_;
  std::vector<bool> started_;
  std::unordered_set<TypeId> active_;
  GrowthBudget growth_;
  int depth_ = 0;
};

}  // namespace

std::vector<Body> plan_bodies(const Schema& schema, Tally& tally) { return Planner(schema, tally).plan(); }

}  // namespace coremodels::shex
