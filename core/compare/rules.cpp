// Facts. Limits and multiples are compared by the values that they leave, and every other by its digest.
#include <fmt/core.h>

#include <algorithm>

#include "core/compare/comparer.hpp"
#include "core/compare/ranges.hpp"
#include "core/compare/unread.hpp"
#include "core/compare/wording.hpp"
#include "core/model/bounds.hpp"
#include "core/model/facts/keys.hpp"

namespace coremodels::comparison {
namespace {

using Group = std::map<std::string, const Fact*>;  // by digest

void drop_common(Versions<Group>& groups) {
  std::erase_if(groups.before, [&](const auto& entry) { return groups.after.erase(entry.first) > 0; });
}

std::string text_of(const Schema& schema, const Group& group, bool with_keys) {
  std::vector<std::string> parts;
  for (const auto& [digest, fact] : group)
    parts.push_back((with_keys && !fact->key.empty() ? fact->key + ": " : "") + comparison::text_of(schema, *fact));
  return listed(parts, "; ");
}

std::string text_of(const OptionalLimit& limit) {
  return !limit ? "" : limit->fact->value.text() + (limit->is_exclusive ? " (exclusive)" : "");
}

// Whether a list of values has settled it, since each value was run against it.
bool is_run(Feature feature) {
  using enum Feature;
  return direction_of(feature) != 0 || feature == MultipleOf || feature == Pattern || feature == UniqueItems ||
         feature == RequiredNames;
}

std::pair<Kind, Effect> classify(Feature feature, bool has_lost, bool has_gained) {
  using enum Feature;
  const Effect plain{has_gained, has_lost};
  switch (feature) {
    case PrimaryKey: return {Kind::KeyChanged, plain};
    case Cursor: return {Kind::CursorChanged, plain};
    case Contract: return {has_lost ? Kind::ContractRemoved : Kind::ConstraintTightened, plain};
    case Number: return {Kind::NumberChanged, kEither};
    case Unresolved: return {Kind::TypeChanged, kEither};
    case Pattern:
    case Format:
    case MultipleOf:
    case UniqueItems:
    case UniqueKey:
    case ForeignKey: return {has_lost ? Kind::ConstraintRelaxed : Kind::ConstraintTightened, plain};
    case NativeConstraint:
    case Consequence: return {Kind::DefinitionChanged, plain};
    // It may stand in for another rule or bound one, so more of it may allow more, or less.
    default: return {Kind::DefinitionChanged, kEither};
  }
}

// Whether the object has a key that is made of some of this one's parts.
bool is_unique_anyway(const Fact& key, const Branch& object) {
  const std::vector<std::string> parts = coremodels::members_of(key.value);
  return std::any_of(object.facts.begin(), object.facts.end(), [&](const Reached<Fact>& other) {
    if (other->feature != Feature::PrimaryKey && other->feature != Feature::UniqueKey) return false;
    const std::vector<std::string> fewer = coremodels::members_of(other->value);
    return std::includes(parts.begin(), parts.end(), fewer.begin(), fewer.end());
  });
}

// Whether the other side, which lacks the fact, has no value that it refuses.
bool holds_anyway(const Fact& fact, Side& side, const Branch& branch, bool is_across_formats) {
  if (fact.feature == Feature::MultipleOf)
    return fact.value.is_number() && has_only_multiples_of(branch, Number(fact.value.text()));
  if (fact.feature == Feature::UniqueItems)
    return is_stricter(stated_limit(branch.facts, Feature::MaxItems), Limit{Number("2")}, Feature::MaxItems);
  if (!is_key(fact.feature)) return false;
  // A key on fields that come or go with it is part of that change.
  const std::vector<Value>& parts = key_parts(fact);
  const auto is_absent = [&](const Value& name) { return side.property(branch, name.text()).element == nullptr; };
  const bool is_invented = fact.feature != Feature::PrimaryKey || is_across_formats;  // as for a table that needs one
  return (is_invented && !parts.empty() && std::all_of(parts.begin(), parts.end(), is_absent)) ||
         (fact.feature == Feature::UniqueKey && is_unique_anyway(fact, branch));
}

void point_at(const Versions<Group>& groups, Feature feature, Change& change) {
  change.feature = feature;
  change.fact = {groups.before.empty() ? nullptr : groups.before.begin()->second,
                 groups.after.empty() ? nullptr : groups.after.begin()->second};
  const bool is_in_place = change.where.source != nullptr && !change.field.empty();
  if (!is_in_place && change.fact.after != nullptr && change.fact.after->where.source != nullptr)
    change.where = change.fact.after->where;
}

std::string noun_of(Feature feature, const std::string& key) {
  const std::string_view noun = describe(feature).noun;
  return key.empty() ? std::string(noun) : fmt::format("{} '{}'", noun, key);
}

using NoteGroups = std::map<std::tuple<Bearing, Feature, std::string>, Versions<Group>>;

void add_notes(Side& side, const ReachedFacts& notes, Group Versions<Group>::*version, NoteGroups& groups) {
  for (const Reached<Fact>& note : notes)
    (groups[{side.bearing_of(*note.node), note->feature, note->key}].*version)
        .emplace(digest_of(side, *note.node), note.node);
}

Kind kind_of_change(Bearing bearing, bool is_new) {
  if (bearing == Bearing::Unknown) return Kind::NotCompared;
  return bearing >= Bearing::Rule || (bearing == Bearing::Definition && !is_new) ? Kind::DefinitionChanged
                                                                                 : Kind::NoteChanged;
}

}  // namespace

void Comparer::compare_limits(Pair pair, const Place& place) {
  for (const Feature feature : limits_of(pair.before->sort)) {
    const OptionalLimit was = stated_limit(pair.before->facts, feature);
    const OptionalLimit now = stated_limit(pair.after->facts, feature);
    if (!was && !now) continue;
    const Effect effect{is_stricter(now, actual_limit(*pair.before, feature), feature),
                        is_stricter(was, actual_limit(*pair.after, feature), feature)};
    if (!effect.any()) continue;
    Change& change = report(effect.tightens ? Kind::ConstraintTightened : Kind::ConstraintRelaxed, effect, place,
                            noun_of(feature, ""), {text_of(was), text_of(now)});
    change.feature = feature;
    change.fact = {was ? was->fact : nullptr, now ? now->fact : nullptr};
  }
}

// `pair` holds the branches that the facts are of, if they are of any.
void Comparer::compare_rules(Versions<ReachedFacts> facts, Pair pair, bool are_listed, const Place& place) {
  std::map<Feature, Versions<Group>> groups;
  const auto is_told = [&](const Reached<Fact>& reached) {
    const Fact& fact = *reached.node;
    const bool has_own_turn = (direction_of(fact.feature) != 0 && fact.value.is_number()) ||
                              fact.feature == Feature::AllowedValues || fact.feature == Feature::RequiredNames;
    return pair.before != nullptr && (has_own_turn || (are_listed && is_run(fact.feature)));
  };
  std::erase_if(facts.before, is_told);
  std::erase_if(facts.after, is_told);
  for (const Reached<Fact>& fact : facts.before)
    groups[fact->feature].before.emplace(digest_of(old_, *fact.node), fact.node);
  for (const Reached<Fact>& fact : facts.after)
    groups[fact->feature].after.emplace(digest_of(new_, *fact.node), fact.node);
  for (auto& [feature, sides] : groups) {
    // Only some formats number their fields.
    if (feature == Feature::Number && context_.is_across_formats && (sides.before.empty() || sides.after.empty()))
      continue;
    drop_common(sides);
    const auto matters = [&](const Group& group, Side& other, const Branch* branch) {
      return std::any_of(group.begin(), group.end(), [&](const auto& entry) {
        return branch == nullptr || !holds_anyway(*entry.second, other, *branch, context_.is_across_formats);
      });
    };
    const bool has_lost = matters(sides.before, new_, pair.after);
    const bool has_gained = matters(sides.after, old_, pair.before);
    if (!has_lost && !has_gained) continue;
    const auto [kind, effect] = classify(feature, has_lost, has_gained);
    const bool with_keys = !is_key(feature);
    Change& change =
        report(kind, effect, place, noun_of(feature, ""),
               {text_of(old_.schema, sides.before, with_keys), text_of(new_.schema, sides.after, with_keys)});
    point_at(sides, feature, change);
    // How many may match is not a rule of its own: it changes what `contains` asks.
    const auto counts_matches = [](const Fact* fact) { return fact != nullptr && fact->key.ends_with("Contains"); };
    if (counts_matches(change.fact.before) || counts_matches(change.fact.after)) answer_ = change.effect = kEither;
  }
}

void Comparer::compare_facts(const Facts& before, const Facts& after, Versions<ReachedFacts> notes,
                             const Place& place) {
  Versions<ReachedFacts> rules;
  const auto sort = [](const Side& side, const Facts& facts, ReachedFacts& its_rules, ReachedFacts& its_notes) {
    for (const Fact& fact : facts) {
      const Bearing bearing = side.bearing_of(fact);
      if (bearing != Bearing::None)
        (bearing == Bearing::Rule || bearing == Bearing::Missing ? its_rules : its_notes).push_back({&fact});
    }
  };
  sort(old_, before, rules.before, notes.before);
  sort(new_, after, rules.after, notes.after);
  if (!rules.before.empty() || !rules.after.empty()) compare_rules(std::move(rules), {}, false, place);
  compare_notes(std::move(notes), place);
}

// What has no effect on valid data, or an unknown one.
void Comparer::compare_notes(Versions<ReachedFacts> notes, const Place& place) {
  if (purpose_ != Purpose::List || (notes.before.empty() && notes.after.empty())) return;
  // A dataset that stands here on both sides tells its own.
  Shared shared;
  const auto is_reached = [](const Reached<Fact>& note) { return note.via != kNoType; };
  if (std::any_of(notes.before.begin(), notes.before.end(), is_reached) ||
      std::any_of(notes.after.begin(), notes.after.end(), is_reached)) {
    const std::set<TypeId> offered = datasets_in(*place.route->values.after);
    for (const TypeId id : datasets_in(*place.route->values.before)) {
      if (!offered.contains(partners_[id])) continue;
      shared.before.insert(id);
      shared.after.insert(partners_[id]);
    }
  }
  const auto is_told = [&](const Reached<Fact>& note, const std::set<TypeId>& vias) {
    return told_.contains(note.node) || vias.contains(note.via);
  };
  NoteGroups groups;
  std::erase_if(notes.before, [&](const Reached<Fact>& note) { return is_told(note, shared.before); });
  std::erase_if(notes.after, [&](const Reached<Fact>& note) { return is_told(note, shared.after); });
  add_notes(old_, notes.before, &Versions<Group>::before, groups);
  add_notes(new_, notes.after, &Versions<Group>::after, groups);
  for (auto& [name, sides] : groups) {
    const auto& [bearing, feature, key] = name;
    drop_common(sides);
    if ((sides.before.empty() && sides.after.empty()) || (context_.is_across_formats && bearing < Bearing::Rule))
      continue;
    const Kind kind = kind_of_change(bearing, sides.before.empty());
    const bool is_rule = bearing == Bearing::Rule || bearing == Bearing::Missing;
    const Fact* one = (sides.after.empty() ? sides.before : sides.after).begin()->second;
    point_at(sides, feature,
             report(kind, is_rule ? kEither : Effect{}, place,
                    UnreadPart::is(one) ? UnreadPart(*one).noun() : noun_of(feature, key),
                    {text_of(old_.schema, sides.before, false), text_of(new_.schema, sides.after, false)}));
  }
}

}  // namespace coremodels::comparison
