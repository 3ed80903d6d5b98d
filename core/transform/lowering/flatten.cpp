#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <unordered_set>

#include "core/model/walk.hpp"
#include "core/text/limits.hpp"
#include "core/transform/lowering/families.hpp"
#include "core/transform/lowering/normaliser.hpp"

namespace coremodels::lowering {
namespace {

bool is_annotation(const Fact& fact) { return fact.role() == Role::Annotation; }

bool forbids_the_rest(const Fact& fact) {
  return fact.feature == Feature::Unevaluated && fact.shapes.front().is(Shape::Kind::Never);
}

bool offers_fields(const Fact& fact) {
  return fact.feature == Feature::AnyOf || fact.feature == Feature::OneOf || fact.feature == Feature::Consequence;
}

bool reshapes_fields(const Fact& fact) {
  return offers_fields(fact) || fact.feature == Feature::AllOf || fact.feature == Feature::RequiredNames;
}

}  // namespace

// Brings into one record the fields of what it is intersected with, and of its alternatives.
class Normaliser::Flattening {
 public:
  Flattening(Normaliser& normaliser, TypeId id)
      : normaliser_(normaliser),
        schema_(normaliser.schema_),
        tally_(normaliser.tally_),
        record_(schema_.types[id]),
        is_blank_(normaliser.invented_.contains(id)) {}

  void run() {
    std::erase_if(record_.facts, [](const Fact& fact) { return fact.feature == Feature::Spelling; });
    normaliser_.resolve_inside(record_.facts, {record_, ""});
    if (std::ranges::any_of(record_.facts, reshapes_fields)) merge_parts();
    for (Element& element : record_.elements) {
      element.shape = normaliser_.resolve(std::move(element.shape), {record_, element.name});
      normaliser_.add_annotations(element.facts, take_if(element.shape.facts, is_annotation));
    }
  }

 private:
  void merge_parts() {
    const Facts conjuncts = take(record_.facts, Feature::AllOf);
    if (!is_blank_) weigh(record_.facts, record_.elements.size());
    // What it is intersected with comes first, as it does for a reader of the source.
    std::vector<Element> own = std::exchange(record_.elements, {});
    for (const Fact& fact : conjuncts) {
      tally_.settle(fact);
      for (const Shape& part : fact.shapes) require(part);
    }
    for (Element& element : own) add(std::move(element), Merge::Intersect);
    if (!conjuncts.empty()) reconcile_openness();

    certain_ = record_.elements.size();
    for (const Fact& fact : record_.facts) {
      if (!offers_fields(fact)) continue;
      for (const Shape& alternative : fact.shapes) offer(alternative);
    }
    apply_required_names();
  }

  enum class Merge : std::uint8_t { Intersect, Offer };

  // The flattened record behind a shape; none for one that is a part of itself.
  const Type* flattened(const Shape& shape) {
    if (schema_.record_of(shape) == nullptr) return nullptr;
    normaliser_.finish(shape.target);
    return normaliser_.status(shape.target).progress == Progress::Done ? &schema_.types[shape.target] : nullptr;
  }

  void copy_elements(const Type& part, Merge merge) {
    for (Element element : part.elements) {
      normaliser_.charge(count_nodes(element.shape) + element.facts.size() + 1, element.where);
      walk(element, [](Shape& inner) { inner.defines_target = false; });
      if (merge == Merge::Offer) element.choice.clear();
      add(std::move(element), merge);
    }
    if (merge != Merge::Offer) record_.choices.insert(record_.choices.end(), part.choices.begin(), part.choices.end());
    if (part.anonymous) tally_.settle(part);
  }

  void require(Shape part) {
    part = normaliser_.opened(std::move(part));
    if (part.is(Shape::Kind::Union)) {
      record_.facts.push_back(as_alternatives(std::move(part), tally_));
      return;
    }
    if (const Type* other = flattened(part)) {
      copy_elements(*other, Merge::Intersect);
      weigh(other->facts, other->elements.size());
      // It does not see what the other parts declare.
      if (std::ranges::any_of(other->facts, forbids_the_rest)) {
        fewest_in_strict_part_ = std::min(fewest_in_strict_part_, other->elements.size());
      }
      normaliser_.charge(other->facts.size(), part.where);
      for (const Fact& fact : other->facts) {
        if (other->anonymous || !is_annotation(fact)) part.facts.push_back(fact);
        if (!other->anonymous) borrowed_.insert(fact.id);
      }
      if (!other->anonymous) {
        tally_.note(record_, Cause::InheritanceFlattened, fmt::format("The fields of {} are copied in.", other->name));
      }
    } else if (part.is(Shape::Kind::Map)) {
      if (!part.item().is(Shape::Kind::Never)) {
        part.facts.emplace_back(Feature::OpenContent, std::vector{part.item()}, part.where);
      }
      weigh(part.facts, 0);
    } else if (!part.is(Shape::Kind::Any) && !is_untyped(schema_, part)) {
      tally_.note(record_, Cause::ConditionDropped,
                  fmt::format("The rule that the value is also {} is not enforced.", schema_.describe(part)));
      record_.facts.emplace_back(Feature::Condition, std::vector{std::move(part)}, record_.where, "allOf");
      return;
    }
    normaliser_.add_annotations(record_.facts, take_if(part.facts, is_annotation));
    append(record_.facts, std::move(part.facts));
  }

  void offer(const Shape& alternative) {
    const DepthGuard guard(normaliser_.depth_, alternative.where);
    const bool is_reference = alternative.is(Shape::Kind::Reference);
    if (is_reference && !offered_.insert(alternative.target).second) return;
    if (const Type* part = flattened(alternative)) {
      copy_elements(*part, Merge::Offer);
    } else if (const Type* alias = schema_.target_of(alternative, Type::Kind::Alias)) {
      offer(alias->aliased);
    } else if (alternative.is(Shape::Kind::Union)) {
      for (const Shape& branch : alternative.members) offer(branch);
    }
    for (const Fact& fact : alternative.facts) {
      if (!offers_fields(fact)) continue;
      for (const Shape& inner : fact.shapes) offer(inner);
    }
  }

  void add(Element element, Merge merge) {
    element.required &= merge != Merge::Offer;
    const auto [entry, is_new] = index_.try_emplace(element.name, record_.elements.size());
    if (is_new) {
      record_.elements.push_back(std::move(element));
      return;
    }
    Element& present = record_.elements[entry->second];
    const bool is_same = element.id != 0 && element.id == present.id;  // reached along two paths
    present.required |= element.required && merge == Merge::Intersect;
    if (is_same) return;
    tally_.settle(element);
    if (merge == Merge::Intersect) {
      present.shape.facts.emplace_back(Feature::AllOf, std::vector{std::move(element.shape)}, element.where);
    } else if (entry->second >= certain_) {
      widen(present.shape, std::move(element.shape));
    }
    normaliser_.add_annotations(present.facts, std::move(element.facts));
  }

  static void widen(Shape& shape, Shape by) {
    if (!shape.is(Shape::Kind::Union) || !shape.facts.empty()) {
      const Node node = shape;
      shape = Shape::any_of({std::move(shape)}, node.where);
      shape.id = node.id;
    }
    shape.members.push_back(std::move(by));
  }

  void weigh(const Facts& facts, std::size_t declared) {
    all_untyped_ &= has(facts, Feature::Untyped);
    if (std::ranges::none_of(facts, allows_anything)) {
      fewest_in_strict_part_ = std::min(fewest_in_strict_part_, declared);
    }
  }

  // The whole is open, or takes values that are no objects, only if each part does.
  void reconcile_openness() {
    const auto keep_one_if = [&](bool wanted, Facts facts) {
      // The fact that stays, and one that a named part still has, may yet be lost, so neither is settled.
      const auto is_own = [&](const Fact& fact) { return fact.id != 0 && !borrowed_.contains(fact.id); };
      if (wanted && !facts.empty()) {
        const auto own = std::ranges::find_if(facts, is_own);
        const NodeId kept = record_.facts.emplace_back(own != facts.end() ? *own : facts.front()).id;
        std::erase_if(facts, [&](const Fact& fact) { return fact.id == kept; });
      }
      std::erase_if(facts, std::not_fn(is_own));
      tally_.settle_all(facts);
    };
    keep_one_if(all_untyped_, take(record_.facts, Feature::Untyped));
    keep_one_if(fewest_in_strict_part_ == SIZE_MAX, take_if(record_.facts, allows_anything));
    if (fewest_in_strict_part_ < record_.elements.size()) {
      tally_.note(record_, Cause::ConditionDropped,
                  "One part of the intersection restricts the properties of the others; that is not enforced.");
    }
  }

  void apply_required_names() {
    for (Fact& fact : take(record_.facts, Feature::RequiredNames)) {
      std::erase_if(fact.value.edit_items(), [&](const Value& name) {
        const auto found = index_.find(name.text());
        if (found != index_.end()) record_.elements[found->second].required = true;
        return found != index_.end();
      });
      if (fact.value.items().empty()) {
        tally_.settle(fact);
      } else {
        record_.facts.push_back(std::move(fact));
      }
    }
  }

  Normaliser& normaliser_;
  Schema& schema_;
  Tally& tally_;
  Type& record_;
  bool is_blank_;  // made to hold an intersection, so it says nothing of its own
  std::unordered_map<std::string, std::size_t> index_;
  std::unordered_set<TypeId> offered_;
  std::unordered_set<NodeId> borrowed_;  // facts copied from named parts
  std::size_t certain_ = 0;              // the elements before this one are not from an alternative
  std::size_t fewest_in_strict_part_ = SIZE_MAX;
  bool all_untyped_ = true;
};

void Normaliser::flatten(TypeId id) { Flattening(*this, id).run(); }

}  // namespace coremodels::lowering
