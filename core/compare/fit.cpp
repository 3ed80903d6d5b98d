// Whether a value is valid at a place.
#include <algorithm>

#include "core/compare/side.hpp"
#include "core/model/bounds.hpp"
#include "core/model/literals.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::comparison {
namespace {

using enum Fit;

Fit fit_if(bool holds) { return holds ? Yes : No; }
Fit opposite(Fit fit) { return fit == Unknown ? fit : fit_if(fit == No); }

// Counts the fits of several tests.
struct Count {
  void add(Fit fit) {
    certain += fit == Yes ? 1 : 0;
    possible += fit != No ? 1 : 0;
  }
  Fit is_within(std::int64_t least, std::int64_t most) const {
    return possible < least || certain > most ? No : certain >= least && possible <= most ? Yes : Unknown;
  }

  std::int64_t certain = 0;
  std::int64_t possible = 0;
};

Fit fit_of_scalar(const Scalar& scalar, const Value& value, bool is_size_a_format) {
  if (value.is_string()) {
    const bool is_known = scalar.kind == Primitive::Bytes || scalar.kind == Primitive::Duration
                              ? value.text() == sample_of(scalar)
                              : spells(value.text(), scalar);
    return is_known ? Yes : Unknown;
  }
  if (!value.is_number()) return Yes;
  const Number number(value.text());
  if (scalar.kind == Primitive::Integer && !number.is_integer()) return No;
  const bool fits =
      range_of(scalar).contains(number) && (scalar.precision == 0 || number.fraction_digits() <= scalar.scale);
  return fits ? Yes : is_size_a_format ? Unknown : No;  // a validator need not check a format
}

bool has_all(const Value& object, const Value& names) {
  return std::all_of(names.items().begin(), names.items().end(),
                     [&](const Value& name) { return object.find(name.text()) != nullptr; });
}

}  // namespace

class Checker {
 public:
  Checker(Side& side, const Value& value) : side_(side), value_(value) {}

  Fit check(const Branch& branch, bool with_lists) {
    if (sort_of(value_) != branch.sort) return No;
    Fit fit = fit_of_scalar(branch.scalar, value_, side_.schema.tells_absent_from_null);
    if (const Listing* listing = with_lists ? side_.listing_of(branch) : nullptr)
      fit = std::min(fit, fit_if(listing->contains(canonical_json(value_))));
    for (const Reached<Fact>& fact : branch.facts) fit = fit == No ? No : std::min(fit, check(*fact.node, branch));
    if (fit != No && branch.sort == Sort::Object) fit = std::min(fit, check_members(branch));
    for (std::size_t at = 0; fit != No && at < value_.items().size(); ++at)
      fit = std::min(fit, side_.fit(side_.item(branch, at), value_.items()[at]));
    // A condition that holds evaluates members too, which is not followed here.
    if (!branch.unevaluated.empty() && !branch.conditions.empty()) return Unknown;
    for (const Condition& condition : branch.conditions) fit = fit == No ? No : std::min(fit, check(condition));
    return fit;
  }

 private:
  Fit check(const Fact& fact, const Branch& branch) {
    using enum Feature;
    if (is_bound(fact.feature))
      return fact.value.is_number() ? fit_if(satisfies(coremodels::Number(value_.text()), fact)) : Unknown;
    if (const int direction = direction_of(fact.feature)) {
      if (branch.scalar.kind == Primitive::Bytes) return Unknown;
      const auto size =
          static_cast<std::int64_t>(count_characters(value_.text()) + value_.items().size() + value_.members().size());
      const std::int64_t limit = fact.value.integer().value_or(INT64_MAX);
      return fit_if(direction > 0 ? size >= limit : size <= limit);
    }
    switch (fact.feature) {
      case MultipleOf:
        return fit_if(is_multiple(coremodels::Number(value_.text()), coremodels::Number(fact.value.text())));
      case Pattern: return side_.matches(fact.value.text(), value_.text());
      case UniqueItems: return fit_if(coremodels::members_of(value_).size() == value_.items().size());
      case RequiredNames: return fit_if(has_all(value_, fact.value));
      case Format: return is_one_of(sample_of_format(fact.value.text()), {"", value_.text()}) ? Yes : Unknown;
      // These are listed, or speak of many records together.
      case AllowedValues:
      case PrimaryKey:
      case UniqueKey:
      case ForeignKey:
      case Cursor:
      case Contract: return Yes;
      default: return Unknown;
    }
  }

  Fit check_members(const Branch& object) {
    const bool is_exact = side_.schema.tells_absent_from_null;
    Fit fit = Yes;
    for (const Member& member : value_.members()) {
      const Property property = side_.property(object, member.key);
      const Fit own = side_.fit(property.value, member.value);
      const bool may_mean_absent = !is_exact && member.value.is_null() && !property.is_required;
      fit = std::min(fit, own == No && may_mean_absent ? Unknown : own);
      if (property.element != nullptr && has(property.element->facts, Feature::NativeConstraint))
        fit = std::min(fit, Unknown);
      if (fit == No) return No;
    }
    for (const Layer& layer : side_.layers_of(object)) {
      for (const Element& element : layer.record->elements) {
        if (!element.required || value_.find(element.name) != nullptr ||
            !side_.property(object, element.name).is_required)
          continue;
        const bool may_be_filled_in =
            element.shape.nullable || has(element.facts, Feature::Default) || has(element.facts, Feature::Generated);
        fit = std::min(fit, !is_exact && may_be_filled_in ? Unknown : No);
      }
    }
    return fit;
  }

  Fit check(const Shape& shape) { return side_.fit(Conjunction{&shape}, value_); }

  Fit check_alternatives(const std::vector<Shape>& shapes, bool is_exclusive) {
    Count count;
    for (const Shape& shape : shapes) count.add(check(shape));
    return count.is_within(1, is_exclusive ? 1 : INT64_MAX);
  }

  Fit check(const Condition& condition) {
    if (condition.choice != nullptr) {
      Count present;
      for (const std::string& name : members_of(condition)) {
        const Value* member = value_.find(name);
        present.add(member == nullptr ? No : member->is_null() && !side_.schema.tells_absent_from_null ? Unknown : Yes);
      }
      return present.is_within(condition.choice->required ? 1 : 0, 1);
    }
    if (const Shape* shape = condition.shape) {
      const bool is_union = shape->is(Shape::Kind::Union);
      return is_union ? check_alternatives(shape->members, has(shape->facts, Feature::Exclusive)) : check(*shape);
    }
    const Fact& fact = *condition.fact;
    if (fact.feature == Feature::AnyOf || fact.feature == Feature::OneOf)
      return check_alternatives(fact.shapes, fact.feature == Feature::OneOf);
    if (is_dependency(fact)) {
      return fit_if(std::all_of(fact.value.members().begin(), fact.value.members().end(), [&](const Member& needs) {
        return value_.find(needs.key) == nullptr || has_all(value_, needs.value);
      }));
    }
    return check_test(fact, *condition.siblings);
  }

  Fit check_test(const Fact& fact, const Facts& siblings) {
    const Shape& test = fact.shapes.front();
    if (fact.feature == Feature::Consequence) return value_.find(fact.value.text()) == nullptr ? Yes : check(test);
    if (fact.key == "not") return opposite(check(test));
    if (fact.key == "if") {
      const Fit holds = check(test);
      const Fact* consequence = find(siblings, Feature::Consequence, holds == Yes ? "then" : "else");
      return holds == Unknown ? Unknown : consequence == nullptr ? Yes : check(consequence->shapes.front());
    }
    Count count;
    for (const Value& item : value_.items()) count.add(side_.fit(Conjunction{&test}, item));
    for (const Member& member : value_.members()) count.add(side_.fit(Conjunction{&test}, member.key));
    if (fact.key == "contains" && find(siblings, Feature::NativeConstraint, "minContains") != nullptr) return Unknown;
    return count.is_within(fact.key == "contains" ? 1 : std::ssize(value_.members()), INT64_MAX);
  }

  Side& side_;
  const Value& value_;
};

Fit Side::fit(const Branch& branch, const Value& value) {
  constexpr std::size_t kMostLevels = 200;
  constexpr std::int64_t kMostForOneValue = 20'000;
  if (branch.sort != sort_of(value)) return No;
  if (checking_.empty()) checks_for_value_ = kMostForOneValue;
  // A condition may be its own test.
  const std::pair check(&branch, &value);
  if (--checks_left < 0 || --checks_for_value_ < 0 || checking_.size() > kMostLevels ||
      std::ranges::count(checking_, check) > 0)
    return Unknown;
  checking_.push_back(check);
  const Fit fit = Checker(*this, value).check(branch, true);
  checking_.pop_back();
  return fit;
}

Fit Side::fit(const Values& values, const Value& value) {
  if (value.is_null()) return fit_if(values.nullable);
  std::vector<std::pair<const Branch*, Fit>> possible;
  for (const Branch& branch : values.branches) {
    if (const Fit own = fit(branch, value); own != No) possible.emplace_back(&branch, own);
  }
  Fit best = No;
  for (auto [branch, own] : possible) {
    for (const auto& [rival, its] : possible) own = branch->excludes(*rival) ? std::min(own, opposite(its)) : own;
    best = std::max(best, own);
  }
  return best;
}

std::shared_ptr<const Listing> Side::own_listing(const Node& owner, Sort sort,
                                                 const std::function<std::vector<Value>()>& values) {
  std::shared_ptr<const Listing>& known = listings_[{&owner, sort}];
  if (known) return known;
  Listing listing;
  for (Value& value : values()) {
    if (sort_of(value) == sort) listing.emplace(canonical_json(value), std::move(value));
  }
  return known = std::make_shared<const Listing>(std::move(listing));
}

const Listing* Side::listing_of(const Branch& branch) {
  if (branch.listing) return branch.listing->get();
  std::vector<std::shared_ptr<const Listing>> lists;
  for (const Part& part : branch.parts) {
    const Type* taxonomy = schema.taxonomy_of(*part.node);
    if (taxonomy == nullptr) continue;
    lists.push_back(own_listing(*taxonomy, branch.sort, [&] { return collect<Value>(taxonomy->terms, &Term::name); }));
  }
  for (const Reached<Fact>& fact : branch.facts) {
    if (fact->feature == Feature::AllowedValues)
      lists.push_back(own_listing(*fact.node, branch.sort, [&] { return fact->value.items(); }));
  }
  if (lists.empty() && branch.sort == Sort::Boolean)
    lists.push_back(std::make_shared<const Listing>(Listing{{"false", false}, {"true", true}}));
  branch.listing = lists.empty() ? nullptr : lists.front();
  const bool is_one_taxonomy = branch.parts.size() == 1 && branch.facts.empty() && branch.conditions.empty();
  if (lists.empty() || is_one_taxonomy) return branch.listing->get();
  Listing valid;
  for (const auto& entry : *lists.front()) {
    const auto has_it = [&](const auto& list) { return list->contains(entry.first); };
    if (std::all_of(lists.begin(), lists.end(), has_it) && Checker(*this, entry.second).check(branch, false) != No)
      valid.insert(valid.end(), entry);
  }
  branch.listing = std::make_shared<const Listing>(std::move(valid));
  return branch.listing->get();
}

Fit Side::matches(const std::string& pattern, std::string_view text) {
  try {
    return fit_if(matchers_.try_emplace(pattern, pattern).first->second.is_found_in(text, {}));
  } catch (const InputError&) {
    return Unknown;  // it is malformed, or too slow
  }
}

}  // namespace coremodels::comparison
