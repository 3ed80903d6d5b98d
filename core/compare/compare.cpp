#include "core/compare/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/compare/facts.hpp"
#include "core/model/walk.hpp"
#include "core/text/limits.hpp"
#include "core/text/suggestions.hpp"
#include "core/transform/accounting.hpp"

namespace coremodels {
namespace {

using Kind = Change::Kind;

struct Side {
  explicit Side(const Estate& whole)
      : estate(whole), schema(whole.schema), digests(whole), is_dataset(whole.schema.types.size()) {
    for (const Dataset& dataset : whole.datasets) is_dataset[dataset.type] = true;
  }

  // An alias that is left in a normalised schema is recursive or large.
  const Shape& opened(const Shape& shape) const {
    const Type* alias = schema.target_of(shape, Type::Kind::Alias);
    return alias != nullptr ? alias->aliased : shape;
  }

  std::optional<Scalar> scalar_of(const Shape& shape) const {
    if (schema.taxonomy_of(shape) != nullptr) return Scalar{};
    return shape.is(Shape::Kind::Scalar) ? std::optional(shape.scalar) : std::nullopt;
  }

  ValueSet values_of(const Shape& shape) const {
    std::vector<Value> lists;
    if (const Type* taxonomy = schema.taxonomy_of(shape)) {
      Value& terms = lists.emplace_back();
      for (const Term& term : taxonomy->terms) terms.push(term.name);
    }
    for (const Fact& fact : shape.facts) {
      if (fact.feature == Feature::AllowedValues) lists.push_back(fact.value);
    }
    ValueSet allowed;
    for (const Value& list : lists) {
      std::vector<std::string> members = members_of(list);
      std::erase_if(members, [&](const std::string& member) {
        return member == "null" || (allowed && !std::binary_search(allowed->begin(), allowed->end(), member));
      });
      allowed = std::move(members);
    }
    return allowed;
  }

  bool may_lack_value(const Element& element) const {
    const Shape& shape = opened(element.shape);
    return !element.required || (!shape.is(Shape::Kind::Any) && (element.shape.nullable || shape.nullable));
  }

  // The values of a map with any text as keys, which may be spelled as a record that declares no field.
  const Shape* map_values(const Shape& shape) const {
    if (shape.is(Shape::Kind::Map))
      return shape.members[0].is(Primitive::String) && shape.members[0].facts.empty() ? &shape.item() : nullptr;
    const Type* record = schema.record_of(shape);
    if (record == nullptr || !record->elements.empty()) return nullptr;
    const Fact* open = find(record->facts, Feature::OpenContent);
    return open != nullptr && std::count_if(record->facts.begin(), record->facts.end(), is_compared) <= 1
               ? &open->shapes.front()
               : nullptr;
  }

  // Branches of one kind are compared with each other.
  std::string kind_of(const Shape& shape) const {
    const std::optional<Scalar> scalar = scalar_of(shape);
    if (scalar) return scalar->is_numeric() ? "number" : fmt::format("scalar {}", static_cast<int>(scalar->kind));
    return shape.is(Shape::Kind::Map) || schema.record_of(shape) != nullptr
               ? "object"
               : std::to_string(static_cast<int>(shape.kind));
  }

  const Estate& estate;
  const Schema& schema;
  Digests digests;
  std::vector<bool> is_dataset;
};

std::vector<const Shape*> branches_of(const Shape& shape) {
  if (!shape.is(Shape::Kind::Union)) return {&shape};
  std::vector<const Shape*> branches;
  branches.reserve(shape.members.size());
  for (const Shape& branch : shape.members) branches.push_back(&branch);
  return branches;
}

template <class Multimap>
auto extract_first(Multimap& entries, std::string_view key) {
  const auto first = entries.lower_bound(key);
  return first != entries.end() && first->first == key ? entries.extract(first) : typename Multimap::node_type();
}

std::optional<Kind> classify(const Scalar& before, const Scalar& after) {
  if (before == after || (holds(before, after) && holds(after, before))) return std::nullopt;
  const bool integer_to_number =
      before.kind == Primitive::Integer && after.is_numeric() && after.kind != before.kind && after.scale != 0;
  if (integer_to_number || holds(after, before)) return Kind::TypeWidened;
  const bool same_kind =
      (before.kind == after.kind && before.zoned == after.zoned) || (before.is_numeric() && after.is_numeric());
  return same_kind ? Kind::TypeNarrowed : Kind::TypeChanged;
}

// One format has to say how many digits of a second it keeps, where another cannot.
bool differ_by_unstated_digits(const Scalar& before, const Scalar& after) {
  return before.kind == after.kind && before.kind >= Primitive::Time && before.zoned == after.zoned &&
         before.scale == Scalar::kUnstated && after.scale >= 6;
}

// Names that are new, by the digest of what they name: one of them may be what a lost name has become.
class Newcomers {
 public:
  void add(const std::string& digest, const std::string& name) { names_[digest].push_back(name); }

  std::string hint_for(const std::string& digest, const std::string& lost) const {
    constexpr std::size_t kMostWeighed = 50;
    const auto found = names_.find(digest);
    if (found == names_.end() || found->second.size() > kMostWeighed) return "";
    const auto nearer = [&](const std::string& a, const std::string& b) {
      return std::pair(edit_distance(lost, a), a) < std::pair(edit_distance(lost, b), b);
    };
    return fmt::format("Possibly renamed to '{}'.",
                       *std::min_element(found->second.begin(), found->second.end(), nearer));
  }

 private:
  std::map<std::string, std::vector<std::string>> names_;
};

class Comparison {
 public:
  Comparison(const Estate& before, const Estate& after) : old_(before), new_(after) {}

  std::vector<Change> run() {
    // A recursive root and the record that it defines have one subject, and pair in their order.
    std::multimap<std::string_view, const Dataset*> unpaired;
    for (const Dataset& dataset : old_.estate.datasets) unpaired.emplace(old_.estate.type_of(dataset).path, &dataset);
    Newcomers newcomers;
    for (const Dataset& dataset : new_.estate.datasets) {
      const Type& type = new_.estate.type_of(dataset);
      dataset_ = type.path;
      if (const auto was = extract_first(unpaired, type.path)) {
        compare_datasets(*was.mapped(), dataset);
      } else {
        report(Kind::DatasetAdded, {"", type.where}).type = dataset.type;
        if (!type.elements.empty()) newcomers.add(new_.digests.of(dataset.type), type.path);
      }
    }
    for (const auto& [subject, dataset] : unpaired) {
      dataset_ = subject;
      report(Kind::DatasetRemoved, {}, newcomers.hint_for(old_.digests.of(dataset->type), dataset_));
    }
    const std::set<Edge> edges(new_.estate.lineage.begin(), new_.estate.lineage.end());
    for (const Edge& edge : old_.estate.lineage) {
      dataset_ = edge.to;
      if (!edges.contains(edge)) report(Kind::LineageRemoved, {}, fmt::format("{} → {}", edge.from, edge.to));
    }
    return std::move(changes_);
  }

 private:
  struct Place {
    std::string field;
    Span where;
    std::string part{};  // "Items: " inside a list
  };

  Change& report(Kind kind, const Place& place, const std::string& detail = "") {
    return changes_.emplace_back(Change{kind, dataset_, place.field, place.part + detail, place.where});
  }

  ReportChange reporter(const Place& place) {
    return [this, &place](Kind kind, const std::string& detail) -> Change& { return report(kind, place, detail); };
  }

  void compare_datasets(const Dataset& before, const Dataset& after) {
    const Type& was = old_.estate.type_of(before);
    const Type& now = new_.estate.type_of(after);
    const Place place{"", now.where};
    visited_.clear();
    if (!was.is(Type::Kind::Record) || !now.is(Type::Kind::Record))
      return compare_value_types(before.type, after.type, place);
    if (after.declares_fields || was.elements.empty()) return compare_records(before.type, after.type, place);
    report(Kind::FieldsUnknown, place, fmt::format("{} governed field(s) could not be checked.", was.elements.size()));
    compare_rules(was.facts, now.facts, place);
  }

  // An enum that a field has is compared at that field.
  void compare_value_types(TypeId before, TypeId after, const Place& place) {
    if (uses_.empty()) uses_ = count_references(new_.schema);
    if (old_.schema.types[before].is(Type::Kind::Taxonomy) && new_.schema.types[after].is(Type::Kind::Taxonomy) &&
        uses_[after] > 0)
      return;
    std::array<Shape, 2> sides{Shape::reference(before, {}), Shape::reference(after, {})};
    sides[0].nullable = sides[1].nullable = false;
    compare_shapes(sides[0], sides[1], place);
  }

  // It has its own turn.
  bool is_one_dataset(TypeId before, TypeId after) const {
    return old_.is_dataset[before] && new_.is_dataset[after] &&
           old_.schema.types[before].path == new_.schema.types[after].path;
  }

  void compare_rules(const Facts& before, const Facts& after, const Place& place) {
    compare_facts(before, old_.digests, after, new_.digests, reporter(place));
    std::multimap<std::string_view, const Fact*> patterns;
    for (const Fact& now : after) {
      if (now.feature == Feature::PatternContent) patterns.emplace(now.key, &now);
    }
    for (const Fact& was : before) {
      if (was.feature != Feature::PatternContent) continue;
      if (const auto now = extract_first(patterns, was.key))
        compare_shapes(was.shapes.front(), now.mapped()->shapes.front(),
                       {place.field, place.where, fmt::format("Properties matching '{}': ", was.key)});
    }
  }

  void compare_records(TypeId before, TypeId after, const Place& place) {
    const Type& was = old_.schema.types[before];
    const Type& now = new_.schema.types[after];
    if (!visited_.emplace(&was, &now).second) return;
    compare_rules(was.facts, now.facts, place);
    compare_openness(was, now, place);

    // Most fields keep their place, and need not be looked up.
    const auto first_moved = std::ranges::mismatch(was.elements, now.elements, {}, &Element::name, &Element::name).in1;
    auto in_place = was.elements.begin();
    std::map<std::string_view, const Element*> unpaired;
    for (const Element& element : std::span(first_moved, was.elements.end())) unpaired[element.name] = &element;
    Newcomers newcomers;
    for (const Element& element : now.elements) {
      const Place inside{field_subject(place.field, element.name), element.where};
      if (in_place != first_moved) {
        compare_elements(*in_place++, element, inside);
        continue;
      }
      if (const auto old_element = unpaired.extract(element.name)) {
        compare_elements(*old_element.mapped(), element, inside);
        continue;
      }
      Change& added = report(Kind::FieldAdded, inside, new_.schema.describe(element.shape));
      added.type = before;
      added.element = &element;
      newcomers.add(new_.digests.of(element.shape), element.name);
    }
    for (const auto& [name, element] : unpaired) {
      Change& removed = report(Kind::FieldRemoved, {field_subject(place.field, name), place.where},
                               newcomers.hint_for(old_.digests.of(element->shape), element->name));
      removed.type = after;
      removed.element = element;
    }
  }

  void compare_openness(const Type& was, const Type& now, const Place& place) {
    const Fact* before = find(was.facts, Feature::OpenContent);
    const Fact* after = find(now.facts, Feature::OpenContent);
    if (before != nullptr && after != nullptr) {
      if (old_.digests.of(*before) == new_.digests.of(*after)) return;
      const Shape& from = before->shapes.front();
      const Shape& to = after->shapes.front();
      if (!from.is(Shape::Kind::Any))
        return compare_shapes(from, to, {place.field, place.where, "Undeclared properties: "});
      report(Kind::ConstraintTightened, place, "Undeclared properties must now be " + new_.schema.describe(to) + ".");
    } else if (before != nullptr) {
      report(Kind::ConstraintTightened, place, "Undeclared properties are no longer allowed.");
    } else if (after != nullptr) {
      report(Kind::ConstraintRelaxed, place, "Undeclared properties are now allowed.").effect = Change::Effect::Relaxes;
    }
  }

  void compare_elements(const Element& before, const Element& after, const Place& place) {
    const bool was_required = absence_is_null() ? !old_.may_lack_value(before) : before.required;
    const bool is_required = absence_is_null() ? !new_.may_lack_value(after) : after.required;
    const bool is_moot =
        absence_is_null() && (is_empty_when_absent(old_.schema, before) || is_empty_when_absent(new_.schema, after));
    if (was_required != is_required && !is_moot) {
      report(is_required ? Kind::NowRequired : Kind::NowOptional, place,
             is_required ? "It is now required." : "It is no longer required.");
    }
    if (before.choice != after.choice) {
      report(Kind::DefinitionChanged, place,
             fmt::format("Its group of alternatives: '{}' → '{}'", before.choice, after.choice));
    }
    compare_facts(before.facts, old_.digests, after.facts, new_.digests, reporter(place));
    if (absence_is_null()) return compare_values(before.shape, after.shape, place);
    compare_shapes(before.shape, after.shape, place);
  }

  bool is_across_formats() const { return old_.schema.format != new_.schema.format; }

  // What one format spells as an absent field, another spells as null.
  bool absence_is_null() const {
    return is_across_formats() && !(old_.schema.tells_absent_from_null && new_.schema.tells_absent_from_null);
  }

  void compare_shapes(const Shape& before, const Shape& after, const Place& place) {
    const Shape& was = old_.opened(before);
    const Shape& now = new_.opened(after);
    const bool was_nullable = before.nullable || was.nullable;
    const bool is_nullable = after.nullable || now.nullable;
    if (was_nullable != is_nullable && !was.is(Shape::Kind::Any) && !now.is(Shape::Kind::Any)) {
      report(is_nullable ? Kind::NowOptional : Kind::NowRequired, place,
             is_nullable ? "It may now be null." : "It may no longer be null.");
    }
    compare_values(before, after, place);
  }

  // What two shapes hold besides null.
  void compare_values(const Shape& before, const Shape& after, const Place& place) {
    const DepthGuard guard(depth_, place.where);
    const Shape& was = old_.opened(before);
    const Shape& now = new_.opened(after);
    if (&was != &before || &now != &after) {
      const Facts none;
      compare_rules(&was != &before ? before.facts : none, &now != &after ? after.facts : none, place);
      if (visited_.emplace(&was, &now).second) compare_values(was, now, place);
      return;
    }
    if (was.is(Shape::Kind::Union) || now.is(Shape::Kind::Union)) return compare_unions(was, now, place);
    const std::optional<Kind> change = compare_structure(was, now, place);
    if (change) {
      const bool relaxes = now.is(Shape::Kind::Any) || was.is(Shape::Kind::Never);
      const bool tightens = was.is(Shape::Kind::Any) || now.is(Shape::Kind::Never);
      report_types(*change, was, now, place).effect = relaxes    ? Change::Effect::Relaxes
                                                      : tightens ? Change::Effect::Tightens
                                                                 : Change::Effect::Either;
    }
    if (change == Kind::TypeChanged) return;
    compare_value_sets(old_.values_of(was), new_.values_of(now), reporter(place));
    compare_rules(was.facts, now.facts, place);
  }

  std::optional<Kind> compare_structure(const Shape& was, const Shape& now, const Place& place) {
    const std::optional<Scalar> old_scalar = old_.scalar_of(was);
    const std::optional<Scalar> new_scalar = new_.scalar_of(now);
    if (old_scalar && new_scalar && is_across_formats() && differ_by_unstated_digits(*old_scalar, *new_scalar))
      return std::nullopt;
    if (old_scalar || new_scalar)
      return old_scalar && new_scalar ? classify(*old_scalar, *new_scalar) : Kind::TypeChanged;
    if (was.kind != now.kind && old_.map_values(was) != nullptr && new_.map_values(now) != nullptr) {
      if (visited_.emplace(&was, &now).second)
        compare_shapes(*old_.map_values(was), *new_.map_values(now), {place.field, place.where, "Values: "});
      return std::nullopt;
    }
    // An object that was opaque now says what is in it. The reverse hides governed fields, and is another type.
    if (was.is(Shape::Kind::Map) && was.item().is(Shape::Kind::Any) && new_.schema.record_of(now) != nullptr) {
      return Kind::TypeNarrowed;
    }
    if (was.kind != now.kind) return Kind::TypeChanged;
    if (was.is(Shape::Kind::Reference) && !is_one_dataset(was.target, now.target))
      compare_records(was.target, now.target, place);
    if (was.is(Shape::Kind::Map)) compare_shapes(was.members[0], now.members[0], {place.field, place.where, "Keys: "});
    if (was.is_container()) {
      compare_shapes(was.item(), now.item(),
                     {place.field, place.where, was.is(Shape::Kind::List) ? "Items: " : "Values: "});
    }
    return std::nullopt;
  }

  void compare_unions(const Shape& was, const Shape& now, const Place& place) {
    // Equal branches pair first, then those of one kind.
    const std::vector<const Shape*> lost = branches_of(was);
    std::vector<const Shape*> gained = branches_of(now);
    std::map<std::string, const Shape*> equals;
    std::set<const Shape*> paired;
    for (const Shape* branch : lost) equals.try_emplace(old_.digests.of(*branch), branch);
    std::erase_if(gained, [&](const Shape* branch) {
      const auto equal = equals.find(new_.digests.of(*branch));
      if (equal == equals.end()) return false;
      if (paired.insert(equal->second).second) compare_values(*equal->second, *branch, place);
      return true;
    });
    std::multimap<std::string, const Shape*> by_kind;
    for (const auto& [digest, branch] : equals) {
      if (!paired.contains(branch)) by_kind.emplace(old_.kind_of(*branch), branch);
    }
    std::erase_if(gained, [&](const Shape* branch) {
      const auto alike = by_kind.extract(new_.kind_of(*branch));
      if (alike) compare_values(*alike.mapped(), *branch, place);
      return !alike.empty();
    });
    if (!gained.empty() || !by_kind.empty())
      report_types(gained.empty() ? Kind::TypeNarrowed : Kind::TypeChanged, was, now, place).effect =
          by_kind.empty() ? Change::Effect::Relaxes : Change::Effect::Either;
    const Shape none;
    const Shape& old_union = was.is(Shape::Kind::Union) ? was : none;
    const Shape& new_union = now.is(Shape::Kind::Union) ? now : none;
    compare_value_sets(old_.values_of(old_union), new_.values_of(new_union), reporter(place));
    compare_rules(old_union.facts, new_union.facts, place);
  }

  Change& report_types(Kind kind, const Shape& was, const Shape& now, const Place& place) {
    return report(kind, place, fmt::format("{} → {}", old_.schema.describe(was), new_.schema.describe(now)));
  }

  Side old_;
  Side new_;
  std::string dataset_;
  std::set<std::pair<const Node*, const Node*>> visited_;  // a shared type is compared where it is first met
  std::vector<std::size_t> uses_;                          // of each new type, counted when first needed
  std::vector<Change> changes_;
  int depth_ = 0;
};

}  // namespace

std::vector<Change> compare(const Estate& before, const Estate& after) { return Comparison(before, after).run(); }

}  // namespace coremodels
