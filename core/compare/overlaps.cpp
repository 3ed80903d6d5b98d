// A `oneOf` refuses a value that two of its branches match, so a wider branch may take valid data away.
#include <fmt/core.h>

#include <algorithm>

#include "core/compare/comparer.hpp"
#include "core/compare/ranges.hpp"
#include "core/compare/wording.hpp"

namespace coremodels::comparison {
namespace {

using Overlap = std::pair<const Branch*, const Branch*>;
constexpr std::size_t kMostOverlaps = 64;

// Some name is required by the first, and has no value that both take.
bool is_told_apart(Side& side, const Branch& object, Side& rival_side, const Branch& rival, int depth) {
  std::vector<std::string_view> names;
  for (const Layer& layer : side.layers_of(object)) {
    for (const Element& element : layer.record->elements) {
      if (element.required) names.push_back(element.name);
    }
  }
  for (const Reached<Fact>& fact : object.facts) {
    for (const Value& name :
         fact->feature == Feature::RequiredNames ? std::span(fact->value.items()) : std::span<const Value>())
      names.push_back(name.text());
  }
  return std::any_of(names.begin(), names.end(), [&](std::string_view name) {
    return are_disjoint(side, side.open(side.property(object, name).value), rival_side,
                        rival_side.open(rival_side.property(rival, name).value), depth + 1);
  });
}

bool has_no_value_in(Side& side, const Branch& object, Side& rival_side, const Branch& rival) {
  const Listing* listing = side.listing_of(object);
  return listing != nullptr && std::all_of(listing->begin(), listing->end(), [&](const auto& value) {
           return rival_side.fit(rival, value.second) == Fit::No;
         });
}

// Branches that each have one value, or one tag, are sorted by it, so that a long list of them takes no square of time.
std::string slot_of(Side& side, const Branch& branch) {
  const Listing* listing = side.listing_of(branch);
  return listing != nullptr && listing->size() == 1 ? listing->begin()->first : "";
}

// The one value of each required member that has only one.
std::map<std::string_view, std::string> constants_of(Side& side, const Branch& object) {
  std::map<std::string_view, std::string> constants;
  for (const Layer& layer : side.layers_of(object)) {
    for (const Element& element : layer.record->elements) {
      const Property property = side.property(object, element.name);
      if (!property.is_required) continue;
      const Values& values = side.open(property.value);
      std::string value = values.branches.size() == 1 && !values.nullable ? slot_of(side, values.branches.front()) : "";
      if (!value.empty()) constants.emplace(element.name, std::move(value));
    }
  }
  return constants;
}

// The member whose constants tell most of the records apart.
std::string_view discriminator_of(Side& side, const Values& values) {
  std::map<std::string_view, std::set<std::string>> tags;
  for (const Branch& branch : values.branches) {
    for (auto& [name, value] : constants_of(side, branch)) tags[name].insert(std::move(value));
  }
  const auto best = std::ranges::max_element(tags, {}, [](const auto& entry) { return entry.second.size(); });
  return best != tags.end() ? best->first : "";
}

// More than `kMostOverlaps` are not looked for.
std::vector<Overlap> overlaps_in(Side& side, const Values& values) {
  const std::string_view discriminator = discriminator_of(side, values);
  std::map<std::string, std::vector<const Branch*>> slots;
  std::vector<const Branch*> earlier;
  std::vector<Overlap> overlaps;
  for (const Branch& branch : values.branches) {
    if (branch.picks.empty() || overlaps.size() > kMostOverlaps) continue;
    const auto meet = [&](const std::vector<const Branch*>& rivals) {
      for (const Branch* rival : rivals) {
        if (branch.excludes(*rival) && !are_disjoint(side, *rival, side, branch)) overlaps.emplace_back(rival, &branch);
      }
    };
    const std::string slot =
        branch.sort == Sort::Object ? constants_of(side, branch)[discriminator] : slot_of(side, branch);
    meet(slot.empty() ? earlier : slots[slot]);
    if (!slot.empty()) meet(slots[""]);
    slots[slot].push_back(&branch);
    earlier.push_back(&branch);
  }
  return overlaps;
}

std::multiset<std::string> digests_of(Side& side, const Values& values) {
  std::multiset<std::string> digests;
  for (const Branch& branch : values.branches)
    digests.insert(fmt::format("{} {}", branch.picks.size(), digest_of(side, branch)));
  return digests;
}

// Branches of two sorts share no value.
bool has_exclusions(const Values& values) {
  std::set<Sort> sorts;
  return std::any_of(values.branches.begin(), values.branches.end(),
                     [&](const Branch& branch) { return !branch.picks.empty() && !sorts.insert(branch.sort).second; });
}

}  // namespace

bool are_disjoint(Side& one, const Branch& its, Side& other, const Branch& others, int depth) {
  constexpr int kDeepest = 2;
  if (its.sort != others.sort || has_no_value_in(one, its, other, others) || has_no_value_in(other, others, one, its) ||
      lie_apart(its, others))
    return true;
  return its.sort == Sort::Object && depth < kDeepest &&
         (is_told_apart(one, its, other, others, depth) || is_told_apart(other, others, one, its, depth));
}

bool are_disjoint(Side& one, const Values& its, Side& other, const Values& others, int depth) {
  constexpr std::size_t kMostPairs = 1024;
  if ((its.nullable && others.nullable) || its.branches.size() * others.branches.size() > kMostPairs) return false;
  return std::all_of(its.branches.begin(), its.branches.end(), [&](const Branch& mine) {
    return std::all_of(others.branches.begin(), others.branches.end(),
                       [&](const Branch& theirs) { return are_disjoint(one, mine, other, theirs, depth); });
  });
}

std::string tag_of(Side& side, const Branch& object) {
  std::string text;
  for (const auto& [name, value] : constants_of(side, object)) text += fmt::format(" with {} {}", name, value);
  return text;
}

void Comparer::compare_overlaps(const Values& was, const Values& now, const Place& place) {
  if ((!has_exclusions(was) && !has_exclusions(now)) || digests_of(old_, was) == digests_of(new_, now)) return;
  const Versions<std::vector<Overlap>> overlaps{overlaps_in(old_, was), overlaps_in(new_, now)};
  // One of `own` that holds values of the other side, and lies within no overlap there.
  const auto find_new = [&](Side& side, const std::vector<Overlap>& own, Side& other, const Values& values,
                            const std::vector<Overlap>& others) {
    const auto is_within = [&](const Branch* one, const Branch* wider) {
      return !relate(context_, side, *one, other, *wider, Purpose::Lenient).tightens;
    };
    const auto touches = [&](const Overlap& overlap, const Branch& branch) {
      return !are_disjoint(side, *overlap.first, other, branch) && !are_disjoint(side, *overlap.second, other, branch);
    };
    const auto found = std::find_if(own.begin(), own.end(), [&](const Overlap& overlap) {
      return own.size() > kMostOverlaps ||
             (std::any_of(values.branches.begin(), values.branches.end(),
                          [&](const Branch& branch) { return touches(overlap, branch); }) &&
              std::none_of(others.begin(), others.end(), [&](const Overlap& known) {
                return (is_within(overlap.first, known.first) && is_within(overlap.second, known.second)) ||
                       (is_within(overlap.first, known.second) && is_within(overlap.second, known.first));
              }));
    });
    return found == own.end() ? std::string()
                              : text_of(side.schema, *found->first) + " and " + text_of(side.schema, *found->second);
  };
  Versions<std::string> text{find_new(old_, overlaps.before, new_, now, overlaps.after),
                             find_new(new_, overlaps.after, old_, was, overlaps.before)};
  const Effect effect{!text.after.empty(), !text.before.empty()};
  if (effect.any()) {
    report(Kind::DefinitionChanged, effect, place, "overlap of alternatives", std::move(text)).detail =
        "A value that matches two of them is not valid.";
  }
}

}  // namespace coremodels::comparison
