#include "core/transform/lowering/inheritance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "core/model/ancestry.hpp"
#include "core/model/facts/keys.hpp"
#include "core/model/naming.hpp"
#include "core/model/verify.hpp"
#include "core/model/walk.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"

namespace coremodels::lowering {
namespace {

constexpr std::size_t kMostCopiedFields = 50'000;

// Takes the record's Extends facts out, with a record for each that says `what` became of the parents.
void retire_parents(Schema& schema, TypeId id, Tally& tally, Cause cause, std::string_view what) {
  for (const Fact& fact : take(schema.types[id].facts, Feature::Extends)) {
    std::vector<std::string> names;
    for (const Shape& parent : fact.shapes) {
      if (schema.record_of(parent) != nullptr) names.push_back(schema.types[parent.target].name);
    }
    if (names.size() < fact.shapes.size()) {
      tally.replace(fact, Cause::ConditionDropped, "A parent is no record, so what it demands is not enforced.");
    }
    if (!names.empty()) tally.replace(fact, cause, fmt::format("The fields of {} {}.", join(names, ", "), what));
  }
}

// The members of one record with all that it inherits. The nearest declaration of a name wins: an heir's over its
// ancestor's, and else the earlier parent's.
class InheritedMembers {
 public:
  InheritedMembers(const Schema& schema, TypeId heir) : schema_(schema), heir_(heir) {
    const std::vector<TypeId> ancestry = ancestry_of(schema, heir);
    for (const TypeId id : ancestry) claim_names(id);
    for (const TypeId id : ancestry) add_elements(id);
    // A key or an openness of its own replaces an inherited one.
    merged.facts = schema.types[heir].facts;
    std::for_each(ancestry.rbegin() + 1, ancestry.rend(), [&](TypeId id) { add_constraints(id); });
  }

  Type merged;

 private:
  struct Declaration {
    TypeId owner;
    const Element* element;
    bool is_placed = false;
  };

  bool descends_from(TypeId id, TypeId ancestor) {
    const auto [entry, is_new] = ancestries_.try_emplace(id);
    if (is_new) {
      const std::vector<TypeId> ancestry = ancestry_of(schema_, id);
      entry->second.insert(ancestry.begin(), ancestry.end());
    }
    return entry->second.contains(ancestor);
  }

  void claim_names(TypeId id) {
    for (const Element& element : schema_.types[id].elements) {
      const auto [entry, is_new] = winners_.try_emplace(element.name, Declaration{id, &element});
      if (!is_new && (id == heir_ || descends_from(id, entry->second.owner))) entry->second = {id, &element};
    }
  }

  // A field stands where it was first declared, as it does for a reader of the source.
  void add_elements(TypeId id) {
    const Type& type = schema_.types[id];
    for (const Element& first : type.elements) {
      Declaration& winner = winners_.at(first.name);
      if (std::exchange(winner.is_placed, true)) continue;
      Element& copy = merged.elements.emplace_back(*winner.element);
      if (winner.owner != heir_) walk(copy, [](Shape& inner) { inner.defines_target = false; });
      if (!copy.choice.empty()) adopt_choice(winner.owner, copy.choice);
    }
  }

  void adopt_choice(TypeId owner, std::string& name) {
    const auto [entry, is_new] = choices_.try_emplace({owner, name});
    if (is_new) {
      const std::vector<Choice>& choices = schema_.types[owner].choices;
      Choice& copy = merged.choices.emplace_back(
          *std::ranges::find_if(choices, [&](const Choice& choice) { return choice.name == name; }));
      copy.name = entry->second = choice_names_.claim(name);
    }
    name = entry->second;
  }

  void add_constraints(TypeId ancestor) {
    const auto is_overridden = [&](const Value& name) {
      const auto winner = winners_.find(name.text());
      return winner != winners_.end() && winner->second.owner != ancestor &&
             !descends_from(ancestor, winner->second.owner);
    };
    for (const Fact& fact : schema_.types[ancestor].facts) {
      // Each record says for itself whether it is closed.
      if (!fact.is_constraint() || fact.feature == Feature::Extends || fact.feature == Feature::OpenContent) {
        continue;
      }
      const std::vector<Value>& from = key_parts(fact);
      // A field that is declared again says for itself what it refers to.
      if (fact.feature == Feature::ForeignKey && std::ranges::any_of(from, is_overridden)) continue;
      if (fact.feature == Feature::PrimaryKey && has(merged.facts, fact.feature)) continue;
      walk(merged.facts.emplace_back(fact), [](Shape& inner) { inner.defines_target = false; });
    }
  }

  const Schema& schema_;
  TypeId heir_;
  std::unordered_map<std::string_view, Declaration> winners_;
  std::unordered_map<TypeId, std::unordered_set<TypeId>> ancestries_;
  std::map<std::pair<TypeId, std::string>, std::string> choices_;
  NameScope choice_names_;
};

// All are worked out before any is changed, so that each sees what its ancestors declare themselves.
void flatten(Schema& schema, const std::vector<TypeId>& heirs, Tally& tally) {
  std::vector<Type> merged;
  merged.reserve(heirs.size());
  GrowthBudget growth;
  for (const TypeId id : heirs) {
    const Type& whole = merged.emplace_back(InheritedMembers(schema, id).merged);
    growth.charge(ancestry_of(schema, id).size() + whole.elements.size() + whole.facts.size(), schema.types[id].where);
  }
  for (std::size_t at = 0; at < heirs.size(); ++at) {
    Type& record = schema.types[heirs[at]];
    record.elements = std::move(merged[at].elements);
    record.choices = std::move(merged[at].choices);
    record.facts = std::move(merged[at].facts);
    retire_parents(schema, heirs[at], tally, Cause::InheritanceFlattened, "are copied in");
  }
}

std::vector<TypeId> all_heirs(const Schema& schema) {
  std::vector<TypeId> heirs;
  for (TypeId id = 0; id < schema.types.size(); ++id) {
    if (has(schema.types[id].facts, Feature::Extends)) heirs.push_back(id);
  }
  return heirs;
}

// The root is what the user asked for, and one record's copies multiply nothing.
std::vector<TypeId> heirs_after_flattening_root(Schema& schema, Tally& tally) {
  if (schema.root && has(schema.types[*schema.root].facts, Feature::Extends)) flatten(schema, {*schema.root}, tally);
  return all_heirs(schema);
}

// An unnamed parent leaves the schema with its last heir, and nothing is lost with it.
void settle_parents(const Schema& schema, Tally& tally) {
  for (const TypeId id : all_heirs(schema)) {
    for (const TypeId parent : parents_of(schema, id)) {
      if (schema.types[parent].anonymous) tally.settle(schema.types[parent]);
    }
  }
}

void open_record(Type& record, Tally& tally) {
  if (has(record.facts, Feature::OpenContent)) return;
  record.facts.emplace_back(Feature::OpenContent, std::vector{Shape::any({})}, Span{});
  tally.note(record, Cause::ConstraintDropped,
             "Undeclared properties are allowed, so that a record can be the intersection of its parents and itself.");
}

}  // namespace

bool is_too_large_to_flatten(const Schema& schema) {
  std::size_t copies = 0;
  for (const TypeId id : all_heirs(schema)) {
    for (const TypeId ancestor : ancestry_of(schema, id)) {
      copies += ancestor != id ? std::max<std::size_t>(schema.types[ancestor].elements.size(), 1) : 0;
    }
    if (copies > kMostCopiedFields) return true;
  }
  return false;
}

void flatten_inheritance(Schema& schema, Tally& tally) {
  settle_parents(schema, tally);
  flatten(schema, all_heirs(schema), tally);
  verify_after("flatten_inheritance", schema);
}

void nest_parents(Schema& schema, Tally& tally) {
  for (const TypeId id : heirs_after_flattening_root(schema, tally)) {
    Type& record = schema.types[id];
    NameScope names;
    for (const Element& element : record.elements) names.reserve(element.name);
    std::vector<Element> parts;
    for (const TypeId parent : parents_of(schema, id)) {
      Element& part = parts.emplace_back();
      part.name = names.claim(snake_case(schema.types[parent].name));
      part.shape = Shape::reference(parent, record.where);
      part.required = parent != id;
      part.invented = true;
    }
    record.elements.insert(record.elements.begin(), parts.begin(), parts.end());
    retire_parents(schema, id, tally, Cause::InheritanceNested,
                   "are in a nested record, because copying them into every heir would multiply the schema");
  }
  verify_after("nest_parents", schema);
}

void intersect_parents(Schema& schema, Tally& tally) {
  // A validator would follow a cycle of parents for ever, so each record may only name those that are done.
  std::vector<bool> is_done(schema.types.size());
  for (const TypeId heir : heirs_after_flattening_root(schema, tally)) {
    for (const TypeId id : ancestry_of(schema, heir)) {
      Type& record = schema.types[id];
      open_record(record, tally);
      for (Fact& fact : record.facts) {
        const auto is_ready = [&](const Shape& parent) {
          return schema.record_of(parent) == nullptr || is_done[parent.target];
        };
        if (fact.feature == Feature::Extends && std::ranges::all_of(fact.shapes, is_ready)) {
          fact.feature = Feature::AllOf;
        }
      }
      retire_parents(schema, id, tally, Cause::ConditionDropped, "are not checked, because the parents form a cycle");
      is_done[id] = true;
    }
  }
  verify_after("intersect_parents", schema);
}

}  // namespace coremodels::lowering
