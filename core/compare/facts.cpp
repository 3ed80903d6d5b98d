#include "core/compare/facts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/model/bounds.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels {
namespace {

using Kind = Change::Kind;
using Group = std::map<std::string, const Fact*>;  // by digest

std::vector<std::string> missing_from(const std::vector<std::string>& set, const std::vector<std::string>& wanted) {
  std::vector<std::string> missing;
  std::set_difference(wanted.begin(), wanted.end(), set.begin(), set.end(), std::back_inserter(missing));
  return missing;
}

std::string listed(const std::vector<std::string>& values) { return abbreviate(join(values, ", "), 300); }

// Facts that are weighed against each other share a group.
Feature group_of(Feature feature) {
  if (feature == Feature::ExclusiveMinimum) return Feature::Minimum;
  return feature == Feature::ExclusiveMaximum ? Feature::Maximum : feature;
}

bool is_stricter(const Fact* one, const Fact* other, int direction) {
  if (one == nullptr || other == nullptr) return one != nullptr;
  const auto order = Number(one->value.text()) <=> Number(other->value.text());
  if (std::is_neq(order)) return std::is_gt(order) == (direction > 0);
  return one->feature != group_of(one->feature) && other->feature == group_of(other->feature);
}

const Fact* strictest(const Group& group, int direction) {
  const Fact* best = nullptr;
  for (const auto& [digest, fact] : group) best = is_stricter(fact, best, direction) ? fact : best;
  return best;
}

std::string describe(const Group& group) {
  std::vector<std::string> parts;
  for (const auto& [digest, fact] : group) {
    std::string text(describe(fact->feature).noun);
    if (!fact->key.empty()) text += fmt::format(" '{}'", fact->key);
    parts.push_back(fact->value.is_null() ? text : text + " " + compact_json(fact->value));
  }
  return parts.empty() ? "none" : listed(parts);
}

std::optional<Kind> classify(Feature group, const Group& before, const Group& after) {
  if (const int direction = direction_of(group)) {
    const Fact* was = strictest(before, direction);
    const Fact* now = strictest(after, direction);
    if (is_stricter(was, now, direction)) return Kind::ConstraintRelaxed;
    return is_stricter(now, was, direction) ? std::optional(Kind::ConstraintTightened) : std::nullopt;
  }
  const bool all_remain =
      std::all_of(before.begin(), before.end(), [&](const auto& was) { return after.contains(was.first); });
  if (all_remain && before.size() == after.size()) return std::nullopt;
  switch (group) {
    case Feature::PrimaryKey: return Kind::KeyChanged;
    case Feature::Cursor: return Kind::CursorChanged;
    case Feature::Contract: return all_remain ? Kind::ConstraintTightened : Kind::ContractRemoved;
    case Feature::Number: return before.empty() || after.empty() ? std::nullopt : std::optional(Kind::NumberChanged);
    case Feature::Unresolved: return Kind::TypeChanged;
    case Feature::Pattern:
    case Feature::Format:
    case Feature::MultipleOf:
    case Feature::UniqueItems:
    case Feature::RequiredNames:
    case Feature::UniqueKey:
    case Feature::ForeignKey: return all_remain ? Kind::ConstraintTightened : Kind::ConstraintRelaxed;
    default: return Kind::DefinitionChanged;
  }
}

Change::Effect effect_of(Kind kind, Feature group, const Group& before, const Group& after) {
  using enum Change::Effect;
  if (direction_of(group) != 0) return kind == Kind::ConstraintRelaxed ? Relaxes : Tightens;
  // These stand in for another rule, so more of them may allow more, or less.
  if (group == Feature::PatternContent || group == Feature::Tuple || group == Feature::NativeType ||
      group == Feature::Unresolved)
    return Either;
  const auto covers = [](const Group& all, const Group& some) {
    return std::all_of(some.begin(), some.end(), [&](const auto& fact) { return all.contains(fact.first); });
  };
  if (!covers(after, before) && !covers(before, after)) return Either;
  return covers(after, before) != (group == Feature::Untyped) ? Tightens : Relaxes;
}

}  // namespace

void compare_value_sets(const ValueSet& before, const ValueSet& after, const ReportChange& report) {
  if (before && !after) report(Kind::EnumRemoved, "Governed values: " + listed(*before));
  if (!before && after) report(Kind::EnumNarrowed, "Now only: " + listed(*after));
  if (!before || !after) return;
  const std::vector<std::string> added = missing_from(*before, *after);
  const std::vector<std::string> removed = missing_from(*after, *before);
  if (!added.empty()) report(Kind::EnumWidened, "Added: " + listed(added));
  if (!removed.empty()) report(Kind::EnumNarrowed, "Removed: " + listed(removed));
}

void compare_facts(const Facts& before, const Digests& old_digests, const Facts& after, const Digests& new_digests,
                   const ReportChange& report) {
  std::map<Feature, std::pair<Group, Group>> groups;
  const auto is_grouped = [](const Fact& fact) {
    return is_compared(fact) && fact.feature != Feature::AllowedValues && fact.feature != Feature::OpenContent;
  };
  const auto add = [](Group& group, const Fact& fact, const Digests& digests) {
    const bool is_pattern = fact.feature == Feature::PatternContent;
    std::string identity = is_pattern ? fact.key : digests.of(fact);
    // Each part of an allOf may have a rule for one pattern.
    while (!group.emplace(identity, &fact).second && is_pattern) identity += '\0';
  };
  for (const Fact& fact : before) {
    if (is_grouped(fact)) add(groups[group_of(fact.feature)].first, fact, old_digests);
  }
  for (const Fact& fact : after) {
    if (is_grouped(fact)) add(groups[group_of(fact.feature)].second, fact, new_digests);
  }
  for (const auto& [group, sides] : groups) {
    const std::optional<Kind> kind = classify(group, sides.first, sides.second);
    if (!kind) continue;
    const std::string was = describe(sides.first);
    const std::string now = describe(sides.second);
    report(*kind, was == now ? fmt::format("The {} changed.", was) : fmt::format("{} → {}", was, now)).effect =
        effect_of(*kind, group, sides.first, sides.second);
  }
}

}  // namespace coremodels
