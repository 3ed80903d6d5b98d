#include "formats/linkml/instances.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/audit/evolution.hpp"
#include "core/model/ancestry.hpp"
#include "core/model/naming.hpp"
#include "core/model/walk.hpp"
#include "core/transform/topics.hpp"
#include "formats/linkml/layout.hpp"
#include "formats/linkml/linkml.hpp"

namespace coremodels::linkml {
namespace {

const Fact* designator_of(const Element& slot) {
  const Fact* mark = find(slot.facts, Feature::NativeConstraint, "designates_type");
  return mark != nullptr && mark->value.is_true() ? mark : nullptr;
}

// The class as a dictionary's value, which need not repeat its key.
const Type* entry_of(const Schema& schema, const Shape& map) {
  if (!map.is(Shape::Kind::Map) || find(map.facts, Feature::Spelling, kDictionary) == nullptr) return nullptr;
  return schema.record_of(map.item().is(Shape::Kind::Union) ? map.item().members.front() : map.item());
}

bool tests_text(const Fact& fact) { return describe(fact.feature).domain == Domain::Text; }

class Instances {
 public:
  Instances(Schema& schema, Tally& tally) : schema_(schema), tally_(tally) {}

  void run() {
    // NOLINTNEXTLINE(modernize-loop-convert): the loop adds types
    for (TypeId id = 0, declared = schema_.types.size(); id < declared; ++id) {
      for (Element& slot : schema_.types[id].elements) {
        name_class(schema_.types[id], slot);
        spell(slot.shape);
      }
    }
  }

 private:
  // A designator that is a URI has several spellings, which the model does not know.
  void name_class(const Type& record, Element& slot) {
    const Fact* mark = designator_of(slot);
    if (mark == nullptr || record.anonymous || !slot.shape.is(Primitive::String) ||
        std::ranges::any_of(slot.shape.facts, &Fact::is_constraint))
      return;
    tally_.replace(*mark, Cause::Reshaped, "In each class the type designator takes just the name of that class.");
    slot.shape.facts.emplace_back(Feature::AllowedValues, Value::strings({record.name}), slot.where);
    std::erase_if(slot.facts, [](const Fact& fact) { return fact.key == "designates_type"; });
  }

  void spell(Shape& shape) {
    if (const Type* entry = entry_of(schema_, shape)) add_short_forms(shape, *entry);
    for (Shape& member : shape.members) spell(member);
    const Fact* heirs = find(shape.facts, Feature::NativeConstraint, topics::kHeirs);
    if (heirs == nullptr || heirs->shapes.empty() || schema_.record_of(shape) == nullptr) return;
    tally_.replace(*heirs, Cause::InheritanceFlattened,
                   "The slot takes the class or one of its heirs, as alternatives.");
    const auto [known, is_new] = families_.try_emplace(shape.target, schema_.types.size());
    if (is_new) {
      Type family{
          {.where = shape.where}, Type::Kind::Alias, nested_type_name(schema_.types[shape.target].name, "or heir")};
      family.path = family.name;
      family.anonymous = true;
      family.aliased = Shape::any_of(heirs->shapes, shape.where);
      schema_.add(std::move(family));
    }
    shape.target = known->second;
    std::erase_if(shape.facts, [](const Fact& fact) { return fact.key == topics::kHeirs; });
  }

  void add_short_forms(Shape& map, const Type& entry) {
    std::vector<const Element*> required;
    for (const Element& slot : entry.elements) {
      if (slot.required) required.push_back(&slot);
    }
    Shape& value = map.item();
    if (required.empty()) {
      value.nullable = true;
    } else if (required.size() == 1 && !value.is(Shape::Kind::Union) &&
               schema_.is_plain(schema_.resolved(required[0]->shape))) {
      Shape alone = required[0]->shape;
      walk(alone, [](Shape& inner) { inner.defines_target = false; });
      value = Shape::any_of({std::move(value), std::move(alone)}, map.where);
    } else {
      return;
    }
    tally_.note(map, Cause::Reshaped,
                required.empty()
                    ? "An entry may be null, as LinkML writes one that has only its key."
                    : fmt::format("An entry may be just its '{}', as LinkML writes it.", required[0]->name));
  }

  Schema& schema_;
  Tally& tally_;
  std::map<TypeId, TypeId> families_;  // by class, the alias of it and its heirs
};

}  // namespace

void constrain_dictionary_keys(Schema& schema) {
  walk(schema, [&](Shape& map) {
    const Type* entry = entry_of(schema, map);
    if (entry == nullptr || entry->elements.empty()) return;
    const Shape& identifier = entry->elements.front().shape;
    if (!schema.resolved(identifier).is(Primitive::String)) return;
    Facts& facts = map.members.front().facts;
    std::ranges::copy_if(identifier.facts, std::back_inserter(facts), tests_text);
    if (const Shape& type = schema.resolved(identifier); &type != &identifier)
      std::ranges::copy_if(type.facts, std::back_inserter(facts), tests_text);
  });
}

void mark_heirs(Schema& schema, bool with_heirs) {
  const auto has_designator = [](const Type& type) { return std::ranges::any_of(type.elements, designator_of); };
  if (std::ranges::none_of(schema.types, has_designator)) return;
  const std::vector<std::vector<TypeId>> families = heirs_by_ancestor(schema);
  std::vector<bool> is_designated(families.size());
  for (TypeId id = 0; id < families.size(); ++id) {
    if (!has_designator(schema.types[id])) continue;
    for (const TypeId heir : families[id]) is_designated[heir] = true;
  }
  std::int64_t room = 200'000;  // past this many, the heirs are only reported
  const auto mark = [&](Shape& shape) {
    if (schema.record_of(shape) == nullptr || !is_designated[shape.target]) return;
    // The entry of a dictionary stands for its class.
    const bool is_entry = schema.types[shape.target].anonymous;
    const TypeId range = is_entry ? parents_of(schema, shape.target).front() : shape.target;
    std::vector<Shape> heirs;
    for (const TypeId id : families[range]) {
      if (!schema.types[id].anonymous && !has(schema.types[id].facts, Feature::Abstract))
        heirs.push_back(Shape::reference(id, shape.where));
    }
    if (std::ranges::all_of(heirs, [&](const Shape& heir) { return heir.target == range; })) return;
    const bool is_spelled_out = with_heirs && !is_entry;
    if (is_spelled_out) room -= std::ssize(heirs);
    if (!is_spelled_out || room < 0) heirs.clear();
    shape.facts.emplace_back(Feature::NativeConstraint, std::move(heirs), shape.where, std::string(topics::kHeirs))
        .explanation = fmt::format("The slot takes the heirs of {0} too, with their own slots. Here it takes only {0}.",
                                   schema.types[range].name);
  };
  const auto mark_all = [&](Shape& shape, const auto& again) -> void {
    for (Shape& member : shape.members) again(member, again);
    mark(shape);
  };
  for (Type& type : schema.types) {
    for (Element& slot : type.elements) mark_all(slot.shape, mark_all);
  }
}

const Evolution kEvolution{.translate = constrain_dictionary_keys};

void spell_instances(Schema& schema, Tally& tally) { Instances(schema, tally).run(); }

}  // namespace coremodels::linkml
