// Lists, and what objects say of their members as a whole.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "core/compare/comparer.hpp"
#include "core/compare/wording.hpp"

namespace coremodels::comparison {
namespace {

using Step = Route::Step;

bool has_record(const Branch& object) {
  return std::any_of(object.parts.begin(), object.parts.end(),
                     [](const Part& part) { return part->is(Shape::Kind::Reference); });
}

Conjunction keys_of(const Branch& object) {
  Conjunction keys;
  for (const Part& part : object.parts) {
    if (!part->is(Shape::Kind::Map)) continue;
    const Shape& key = part->members.front();
    if (!key.is(Primitive::String) || !key.facts.empty()) keys.push_back(&key);
  }
  static const Shape text = Shape::of({}, {});
  return keys.empty() ? Conjunction{&text} : keys;
}

std::set<TypeId> datasets_in(Side& side, const Branch& object) {
  std::set<TypeId> vias;
  for (const Part& part : object.parts) vias.insert(part.via);
  for (const Layer& layer : side.layers_of(object)) vias.insert(layer.via);
  vias.erase(kNoType);
  return vias;
}

// Then each member is as its one declaration says.
bool is_one_record(const Branch& object, const std::vector<Layer>& layers) {
  return object.parts.size() == 1 && layers.size() == 1 &&
         !has(layers.front().record->facts, Feature::PatternContent) &&
         std::none_of(object.facts.begin(), object.facts.end(),
                      [](const Reached<Fact>& fact) { return fact->feature == Feature::RequiredNames; });
}

std::vector<bool> same_in_place(const Side& one, const Type& its, const Side& other, const Type& others) {
  std::vector<bool> is_same(std::min(its.elements.size(), others.elements.size()));
  for (std::size_t at = 0; at < is_same.size(); ++at)
    is_same[at] = are_plainly_same(one, its.elements[at], other, others.elements[at]);
  return is_same;
}

using Patterns = std::map<std::string_view, Versions<Conjunction>>;

void add_patterns(const Side& side, const Branch& object, const std::set<TypeId>& shared,
                  Conjunction Versions<Conjunction>::*version, Patterns& patterns) {
  for (const Reached<Fact>& fact : side.patterns_of(object)) {
    if (!shared.contains(fact.via)) (patterns[fact->key].*version).push_back(&fact->shapes.front());
  }
}

}  // namespace

void Comparer::compare_lists(Pair pair, const Place& place) {
  const std::size_t positions = std::max(Side::count_positions(*pair.before), Side::count_positions(*pair.after));
  for (std::size_t at = 0; at <= positions; ++at) {
    compare_shapes({old_.item(*pair.before, at), new_.item(*pair.after, at)},
                   place.part_of(at < positions ? fmt::format("Item {}: ", at + 1) : "Items: "),
                   {.step = Step::Item, .holder = pair, .index = at});
  }
}

Comparer::Shared Comparer::shared_by(Pair pair, const Place& place) {
  Shared shared;
  if (purpose_ != Purpose::List) return shared;
  const std::set<TypeId> offered = datasets_in(new_, *pair.after);
  for (const TypeId id : datasets_in(old_, *pair.before)) {
    if (!offered.contains(partners_[id])) continue;
    shared.before.insert(id);
    shared.after.insert(partners_[id]);
    note_use(id, place);
  }
  return shared;
}

// False if they are so unlike that nothing more is to be said.
bool Comparer::compare_objects(Pair pair, const Shared& shared, const Place& place) {
  // Outside JSON Schema a map and a record with fields are two kinds of type. An object that was opaque may come to
  // say what is in it; the reverse hides governed fields.
  const bool was_record = has_record(*pair.before);
  if (was_record != has_record(*pair.after) &&
      !(old_.schema.tells_absent_from_null && new_.schema.tells_absent_from_null) &&
      !names_to_compare(pair, shared).empty()) {
    const bool was_opaque = !was_record && is_any(old_.open(old_.undeclared(*pair.before)));
    report(was_opaque ? Kind::TypeNarrowed : Kind::TypeChanged, was_opaque ? kTightens : kEither, place, "type",
           {text_of(old_.schema, *pair.before), text_of(new_.schema, *pair.after)});
    return false;
  }
  compare_shapes({keys_of(*pair.before), keys_of(*pair.after)}, place.part_of("Keys: "), {});
  compare_undeclared(pair, shared, place);
  compare_properties(pair, names_to_compare(pair, shared), place);
  return true;
}

std::vector<std::string_view> Comparer::names_to_compare(Pair pair, const Shared& shared) {
  const Versions<std::vector<Layer>> layers{old_.layers_of(*pair.before), new_.layers_of(*pair.after)};
  std::vector<std::string_view> names;
  std::unordered_set<std::string_view> seen;
  const auto add = [&](std::string_view name) {
    if (seen.insert(name).second) names.push_back(name);
  };
  // Most fields keep their place and their definition.
  const bool are_plain =
      is_one_record(*pair.before, layers.before) && is_one_record(*pair.after, layers.after) && shared.before.empty();
  const std::vector<bool> is_same =
      are_plain ? same_in_place(old_, *layers.before.front().record, new_, *layers.after.front().record)
                : std::vector<bool>();
  const auto add_own = [&](const Branch& object, const std::vector<Layer>& own, const std::set<TypeId>& vias) {
    for (const Layer& layer : own) {
      for (std::size_t at = 0; at < layer.record->elements.size() && !vias.contains(layer.via); ++at) {
        if (at >= is_same.size() || !is_same[at]) add(layer.record->elements[at].name);
      }
    }
    for (const Reached<Fact>& fact : object.facts) {
      if (fact->feature != Feature::RequiredNames || vias.contains(fact.via)) continue;
      for (const Value& name : fact->value.items()) add(name.text());
    }
  };
  add_own(*pair.after, layers.after, shared.after);
  add_own(*pair.before, layers.before, shared.before);
  // A name that a base type gains or loses meets this object's own rule for the rest.
  if (pair.before->unevaluated.empty() && pair.after->unevaluated.empty()) return names;
  for (const TypeId id : shared.before) {
    for (const std::string_view name : names_gained_or_lost(id)) add(name);
  }
  return names;
}

const std::vector<std::string_view>& Comparer::names_gained_or_lost(TypeId dataset) {
  const auto [entry, is_new] = names_gained_or_lost_.try_emplace(dataset);
  const auto names_in = [](Side& side, TypeId id) {
    std::set<std::string_view> names;
    for (const Branch& branch : side.open_dataset(id).branches) {
      for (const Layer& layer : side.layers_of(branch)) {
        for (const Element& element : layer.record->elements) names.insert(element.name);
      }
    }
    return names;
  };
  if (is_new) {
    const std::set<std::string_view> was = names_in(old_, dataset);
    const std::set<std::string_view> now = names_in(new_, partners_[dataset]);
    std::set_symmetric_difference(was.begin(), was.end(), now.begin(), now.end(), std::back_inserter(entry->second));
  }
  return entry->second;
}

void Comparer::compare_undeclared(Pair pair, const Shared& shared, const Place& place) {
  const Versions<Conjunction> rest{
      old_.undeclared(*pair.before, [&](TypeId via) { return shared.before.contains(via); }),
      new_.undeclared(*pair.after, [&](TypeId via) { return shared.after.contains(via); })};
  const Route undeclared{.step = Step::Undeclared, .holder = pair};
  const Values& was = old_.open(rest.before);
  const Values& now = new_.open(rest.after);
  const bool is_of_record = has_record(*pair.before) || has_record(*pair.after);
  if (is_of_record && (is_empty(was) != is_empty(now) || (is_any(was) && !now.is_untyped))) {
    report(is_empty(was) ? Kind::ConstraintRelaxed : Kind::ConstraintTightened, is_empty(was) ? kRelaxes : kTightens,
           along(place, undeclared, rest), "type of undeclared properties",
           {text_of(old_.schema, was), text_of(new_.schema, now)});
  } else {
    compare_shapes(rest, place.part_of(is_of_record ? "Undeclared properties: " : "Values: "), undeclared);
  }

  Patterns patterns;
  add_patterns(old_, *pair.before, shared.before, &Versions<Conjunction>::before, patterns);
  add_patterns(new_, *pair.after, shared.after, &Versions<Conjunction>::after, patterns);
  for (auto& [pattern, shapes] : patterns) {
    const Route matching{.step = Step::Undeclared, .holder = pair, .name = std::string(pattern)};
    if (!shapes.before.empty() && !shapes.after.empty()) {
      compare_shapes(shapes, place.part_of(fmt::format("Properties matching '{}': ", pattern)), matching);
      continue;
    }
    // Without its pattern a name falls under the rule for the rest, or under another pattern.
    const bool is_new = shapes.before.empty();
    (is_new ? shapes.before : shapes.after) = is_new ? old_.undeclared(*pair.before) : new_.undeclared(*pair.after);
    const Place there = along(place, matching, shapes);
    const auto [from, to] = there.route->values;
    Effect effect = relate(context_, old_, *from, new_, *to);
    if (patterns.size() > 1 && !is_any(is_new ? *to : *from)) effect = effect | Effect{is_new, !is_new};
    if (effect.any()) {
      report(Kind::DefinitionChanged, effect, there, fmt::format("type of properties matching '{}'", pattern),
             {text_of(old_.schema, *from), text_of(new_.schema, *to)});
    }
  }
}

}  // namespace coremodels::comparison
