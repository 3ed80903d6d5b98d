// The types of two branches, and the values that they list.
#include <fmt/core.h>

#include <algorithm>

#include "core/compare/comparer.hpp"
#include "core/compare/ranges.hpp"
#include "core/compare/wording.hpp"

namespace coremodels::comparison {
namespace {

Kind classify(const Scalar& before, const Scalar& after, Effect effect) {
  const bool integer_to_number =
      before.kind == Primitive::Integer && after.is_numeric() && after.kind != before.kind && after.scale != 0;
  if (integer_to_number || !effect.tightens) return Kind::TypeWidened;
  const bool same_kind =
      (before.kind == after.kind && before.zoned == after.zoned) || (before.is_numeric() && after.is_numeric());
  return same_kind ? Kind::TypeNarrowed : Kind::TypeChanged;
}

// One format has to say how many digits of a second it keeps, where another cannot.
bool differ_by_unstated_digits(const Scalar& before, const Scalar& after) {
  return before.kind == after.kind && before.kind >= Primitive::Time && before.zoned == after.zoned &&
         before.scale == Scalar::kUnstated && after.scale >= 6;
}

std::vector<std::string> missing_from(const Listing& set, const Listing& wanted) {
  std::vector<std::string> missing;
  for (const auto& [text, value] : wanted) {
    if (!set.contains(text)) missing.push_back(text);
  }
  return missing;
}

std::string text_of(const Listing& listing) {
  constexpr std::size_t kMostListed = 150;
  std::vector<std::string> texts;
  for (auto value = listing.begin(); value != listing.end() && texts.size() < kMostListed; ++value)
    texts.push_back(value->first);
  return listed(texts);
}

const Type* taxonomy_in(const Side& side, const Branch& branch) {
  return branch.parts.empty() ? nullptr : side.schema.taxonomy_of(*branch.parts.front().node);
}

std::optional<Listing> few_values_of(Side& side, const Branch& branch) {
  const std::optional<std::vector<Value>> numbers = few_numbers_of(branch);
  if (!numbers) return std::nullopt;
  Listing listing;
  for (const Value& number : *numbers) {
    if (side.fit(branch, number) != Fit::No) listing.emplace(Number(number.text()).canonical(), number);
  }
  return listing;
}

}  // namespace

// False if they are so unlike that nothing more is to be said.
bool Comparer::compare_types(Pair pair, const Place& place) {
  const Scalar& was = pair.before->scalar;
  const Scalar& now = pair.after->scalar;
  const auto reads = context_.pairing.reads != nullptr ? context_.pairing.reads : holds;
  Effect effect{!reads(now, was), !reads(was, now)};
  if (was == now || (!effect.any() && context_.pairing.reads == nullptr)) return true;
  if (context_.is_across_formats && differ_by_unstated_digits(was, now)) return true;
  const Kind kind = classify(was, now, effect);
  const bool was_listed = old_.listing_of(*pair.before) != nullptr;
  const bool is_listed = new_.listing_of(*pair.after) != nullptr;
  if (kind != Kind::TypeChanged && (was_listed || is_listed)) effect = {};  // the values tell
  if (was.is_numeric() && context_.pairing.reads == nullptr)
    effect = effect & Effect{!fits_in(*pair.before, now), !fits_in(*pair.after, was)};
  // Where a type is how values are stored, another one is a change even if it holds the same.
  const bool is_storage = !context_.is_across_formats && !old_.schema.tells_absent_from_null &&
                          (!was_listed || !is_listed || was.bits != now.bits || was.precision != now.precision);
  if (effect.any() || is_storage) report(kind, effect, place, "type", {describe(was), describe(now)});
  return kind != Kind::TypeChanged;
}

// False if neither lists its values. Else these have said all that the rules which can be run would.
bool Comparer::compare_listed(Pair pair, const Place& place) {
  const Listing* was = old_.listing_of(*pair.before);
  const Listing* now = new_.listing_of(*pair.after);
  if (was == nullptr && now == nullptr) return false;
  const Versions<const Type*> taxonomies{taxonomy_in(old_, *pair.before), taxonomy_in(new_, *pair.after)};
  const std::optional<Listing> few = was == nullptr   ? few_values_of(old_, *pair.before)
                                     : now == nullptr ? few_values_of(new_, *pair.after)
                                                      : std::nullopt;
  if (few || (was != nullptr && now != nullptr)) {
    compare_listings(was != nullptr ? *was : *few, now != nullptr ? *now : *few, taxonomies, place);
    if (taxonomies.before != nullptr && taxonomies.after != nullptr)
      compare_terms(*taxonomies.before, *taxonomies.after, place);
    return true;
  }
  const auto loses_any = [](const Listing& values, Side& side, const Branch& branch) {
    return std::any_of(values.begin(), values.end(),
                       [&](const auto& value) { return side.fit(branch, value.second) != Fit::Yes; });
  };
  if (was != nullptr) {
    report(Kind::EnumRemoved, {loses_any(*was, new_, *pair.after), true}, place, "values",
           {text_of(*was), "any " + text_of(new_.schema, *pair.after)});
  } else {
    report(Kind::EnumNarrowed, {true, loses_any(*now, old_, *pair.before)}, place, "values",
           {"any " + text_of(old_.schema, *pair.before), text_of(*now)});
  }
  return true;
}

void Comparer::compare_listings(const Listing& was, const Listing& now, Versions<const Type*> types,
                                const Place& place) {
  for (const bool is_gain : {true, false}) {
    const std::vector<std::string> values = is_gain ? missing_from(was, now) : missing_from(now, was);
    if (values.empty()) continue;
    Change& change = report(is_gain ? Kind::EnumWidened : Kind::EnumNarrowed, is_gain ? kRelaxes : kTightens, place,
                            "values", {text_of(was), text_of(now)});
    change.detail = (is_gain ? "Added: " : "Removed: ") + listed(values);
    change.type = types;
  }
}

void Comparer::compare_terms(const Type& was, const Type& now, const Place& place) {
  std::map<std::string_view, const Term*> terms;
  for (const Term& term : was.terms) terms.emplace(term.name, &term);
  for (const Term& term : now.terms) {
    const auto namesake = terms.find(term.name);
    if (namesake == terms.end() || (term.facts.empty() && namesake->second->facts.empty())) continue;
    Place there = place.part_of(term.name + ": ");
    if (term.where.source != nullptr) there.where = term.where;
    const std::size_t known = changes_.size();
    compare_facts(namesake->second->facts, term.facts, {}, there);
    for (std::size_t at = known; at < changes_.size(); ++at) changes_[at].type = {&was, &now};
  }
}

}  // namespace coremodels::comparison
