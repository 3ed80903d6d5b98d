#include "core/transform/plan/overlay.hpp"

#include <fmt/core.h>

#include "core/model/bounds.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/transform/plan/matching.hpp"

namespace coremodels {
namespace {

bool is_true_of_any_shape(Feature feature) {
  using enum Feature;
  return feature == Description || feature == Label || feature == Comment || feature == Mapping ||
         feature == Deprecated || feature == Aliases || feature == Number || feature == Reserved;
}

bool widens(Feature feature) { return feature == Feature::OpenContent || feature == Feature::Untyped; }

std::vector<Candidate> candidates_of(const Type& taxonomy) {
  return collect<Candidate>(taxonomy.terms, [](const Term& term) { return Candidate{term.name, &term.facts}; });
}

}  // namespace

// A node has one id, so a second source of it can only be settled.
void Overlay::stand_for(const Node& source, Node& target) {
  if (target.id == 0) target = source;
  if (target.id != source.id) tally_.settle(source);
}

bool Overlay::is_same(const Fact& source, const Fact& target) const {
  if (source.feature != target.feature || source.key != target.key ||
      canonical_json(source.value) != canonical_json(target.value))
    return false;
  if (source.feature == Feature::OpenContent)
    return source_.describe(source.shapes.front()) == hint_.describe(target.shapes.front());
  return source.feature == Feature::ForeignKey || (source.shapes.empty() && target.shapes.empty());
}

void Overlay::lay(const Node& owner, const Facts& source, Facts& target) {
  for (const Fact& fact : source) {
    auto* same = find_where(target, [&](const Fact& other) { return is_same(fact, other); });
    if (same != nullptr) {
      stand_for(fact, *same);
    } else if (fact.is_constraint()) {
      lay_constraint(fact, target);
    } else if (is_true_of_any_shape(fact.feature) && find(target, fact.feature, fact.key) == nullptr) {
      target.push_back(fact);
    }
  }
  for (const Fact& fact : target) {
    if (fact.id != 0 || !fact.is_constraint()) continue;
    tally_.note(owner, widens(fact.feature) ? Cause::ConstraintDropped : Cause::ConstraintAdded,
                fmt::format("The hint adds the {}.", describe(fact)));
  }
}

void Overlay::lay_constraint(const Fact& source, Facts& target) {
  auto* rival = find_where(target, [&](const Fact& other) { return other.feature == source.feature && other.id == 0; });
  if (rival == nullptr || direction_of(source.feature) == 0) {
    return tally_.replace(source, cause_when_lost(source.feature),
                          fmt::format("The hint does not have the {}.", describe(source)));
  }
  const bool is_greater = Number(rival->value.text()) > Number(source.value.text());
  const bool is_stricter = is_greater == (direction_of(source.feature) > 0);
  stand_for(source, *rival);
  tally_.note(source, is_stricter ? Cause::ConstraintAdded : cause_when_lost(source.feature),
              fmt::format("The {} is {} in the hint.", describe(source), rival->value.text()));
}

void Overlay::note_type(const Shape& source, const Shape& target) {
  Cause cause = Cause::TypeApproximated;
  if (target.is(Shape::Kind::Any)) {
    cause = Cause::TypeWidened;
  } else if (source.is(Shape::Kind::Scalar) && target.is(Shape::Kind::Scalar)) {
    const bool is_wider = holds(target.scalar, source.scalar);
    if (is_wider && holds(source.scalar, target.scalar)) return;
    cause = is_wider ? Cause::TypeWidened : holds(source.scalar, target.scalar) ? Cause::TypeNarrowed : cause;
  }
  tally_.note(source, cause,
              fmt::format("The {} is {} in the hint.", source_.describe(source), hint_.describe(target)));
}

void Overlay::lay(const Shape& source, Shape& target) {
  stand_for(source, target);
  lay(source, source.facts, target.facts);
  const bool are_both_enums_or_neither =
      (source_.taxonomy_of(source) == nullptr) == (hint_.taxonomy_of(target) == nullptr);
  if (source.kind != target.kind || source.members.size() != target.members.size() || source.scalar != target.scalar ||
      !are_both_enums_or_neither) {
    return note_type(source, target);
  }
  for (std::size_t at = 0; at < source.members.size(); ++at) {
    const Shape& inner = source.members[at];
    if (inner.nullable != target.members[at].nullable) {
      tally_.note(inner, inner.nullable ? Cause::ConstraintAdded : Cause::TypeWidened,
                  inner.nullable ? "The hint allows no null inside it." : "The hint allows null inside it.");
    }
    lay(inner, target.members[at]);
  }
}

void Overlay::lay(const Element& source, Element& target) {
  stand_for(source, target);
  lay(source.shape, target.shape);
  lay(source, source.facts, target.facts);
  const Fact* given = find(source.facts, Feature::Default);
  const bool is_same_scalar =
      source.shape.is(Shape::Kind::Scalar) && source_.describe(source.shape) == hint_.describe(target.shape);
  if (given != nullptr && is_same_scalar && !has(target.facts, Feature::Default)) target.facts.push_back(*given);

  const auto has_value = [](const Element& element) { return element.always_has_value(); };
  if (has_value(source) && !has_value(target)) {
    tally_.note(source, Cause::RequiredNotEnforced, "The hint does not require a value.");
  } else if (!has_value(source) && has_value(target)) {
    tally_.note(source, Cause::ConstraintAdded, "The hint requires a value.");
  } else if (source.required != target.required || source.shape.nullable != target.shape.nullable) {
    tally_.note(source, Cause::AbsentAsNull, "The hint has another way to say that there is no value.");
  }
  if (source.choice.empty() && !target.choice.empty())
    tally_.note(source, Cause::ConstraintAdded, "In the hint it excludes other fields.");
}

void Overlay::lay(const Type& source, const Facts& source_facts, Type& target) {
  stand_for(source, target);
  lay(source, source_facts, target.facts);
  if (source.is(Type::Kind::Alias) && target.is(Type::Kind::Alias)) lay(source.aliased, target.aliased);
  if (source.is(Type::Kind::Taxonomy)) lay_terms(source, target);
  for (const Choice& choice : source.choices) {
    for (Choice& other : target.choices) {
      if (other.name == choice.name && other.required == choice.required) stand_for(choice, other);
    }
  }
}

void Overlay::lay_terms(const Type& source, Type& target) {
  const std::vector<Match> matches = match(candidates_of(source), candidates_of(target), {});
  std::vector<bool> is_matched(target.terms.size());
  for (std::size_t at = 0; at < matches.size(); ++at) {
    const Term& term = source.terms[at];
    if (!matches[at].target) {
      tally_.note(term, Cause::EnumValueDropped, "The hint's enum does not have the value.");
      continue;
    }
    Term& other = target.terms[*matches[at].target];
    is_matched[*matches[at].target] = true;
    stand_for(term, other);
    lay(term, term.facts, other.facts);
    if (term.name != other.name)
      tally_.note(term, Cause::NameChanged, fmt::format("The hint has it as '{}'.", other.name));
  }
  std::vector<std::string> further;
  for (std::size_t at = 0; at < is_matched.size(); ++at) {
    if (!is_matched[at]) further.push_back(target.terms[at].name);
  }
  if (!further.empty())
    tally_.note(source, Cause::TypeWidened, fmt::format("The hint's enum also has: {}.", join(further, ", ")));
}

}  // namespace coremodels
