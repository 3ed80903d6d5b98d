#include "formats/common/semantic/graphs.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "core/model/bounds.hpp"
#include "core/model/facts/keys.hpp"
#include "core/model/naming.hpp"
#include "core/model/walk.hpp"
#include "core/text/strings.hpp"
#include "core/transform/lowering/families.hpp"
#include "core/transform/lowering/passes.hpp"

namespace coremodels::semantic {
namespace {

// A foreign key of one field is an arc to the node itself.
void link_foreign_keys(const Schema& schema, Type& record, Tally& tally) {
  if (!has(record.facts, Feature::ForeignKey)) return;
  std::unordered_map<std::string_view, Element*> unlinked;
  for (Element& element : record.elements) unlinked[element.name] = &element;
  std::erase_if(record.facts, [&](const Fact& fact) {
    const std::vector<Value>& from = key_parts(fact);
    if (fact.feature != Feature::ForeignKey || from.size() != 1 || fact.shapes.empty()) return false;
    const Type* target = schema.record_of(fact.shapes.front());
    const auto found = unlinked.find(from.front().text());
    if (target == nullptr || found == unlinked.end()) return false;
    Shape& whole = found->second->shape;
    Shape& key = whole.is(Shape::Kind::List) ? whole.item() : whole;
    unlinked.erase(found);
    tally.settle(fact);
    walk(key, [&](const Fact& limit) { tally.settle(limit); });  // the record's own key has them
    if (!is_about_graphs(schema)) {
      tally.note(key, Cause::Reshaped,
                 fmt::format("The field links to a node of {}, and does not hold its key.", target->name));
    }
    Shape link = Shape::reference(fact.shapes.front().target, key.where);
    link.id = key.id;
    link.nullable = key.nullable;
    key = std::move(link);
    return true;
  });
}

// A map of anything is a node with any arcs. Any other is a set of entries.
void replace_map(Schema& schema, Shape& map, const std::string& name, Tally& tally) {
  Type record;
  record.where = map.where;
  record.path = record.name = name;
  record.anonymous = true;
  if (lowering::is_unconstrained(map.item()) && map.members.front().is(Primitive::String)) {
    record.facts.emplace_back(Feature::OpenContent, std::vector{map.item()}, map.where);
    map.members.clear();
    map.kind = Shape::Kind::Reference;
    map.target = schema.add(std::move(record));
    return;
  }
  tally.note(map, Cause::Reshaped, "A graph has no map, so each entry is a node with a 'key' and a 'value'.");
  record.name += "Entry";
  record.elements = {Element::invent("key", std::move(map.members.front()), true, map),
                     Element::invent("value", std::move(map.item()), true, map)};
  map.members = {Shape::reference(schema.add(std::move(record)), map.where)};
  map.kind = Shape::Kind::List;
  map.facts.emplace_back(Feature::UniqueItems, true, map.where);
}

void demand_a_value(const Schema& schema, Element& element, Tally& tally) {
  Shape& list = element.shape;
  if (!element.required || !list.is(Shape::Kind::List) || has(list.facts, Feature::MinItems)) return;
  if (greatest_count(list.facts, Feature::MaxItems) == 0) return;
  list.facts.emplace_back(Feature::MinItems, 1, list.where);
  // LinkML's data is also JSON, where its validator takes an empty list.
  if (schema.format == "linkml")
    tally.note(element, Cause::ConstraintAdded, "A graph has no empty list, so a required one must hold a value.");
}

bool allows_null(const Shape& shape) { return shape.nullable && !shape.is(Shape::Kind::Any); }

}  // namespace

bool is_about_graphs(const Schema& schema) { return is_one_of(schema.format, {"shex", "owl", "jsonld", "linkml"}); }

void lower_to_graph(Schema& schema, Tally& tally) {
  lowering::reduce_to_records(schema, tally, {.inheritance = true, .scalar_aliases = true, .open_records = true});
  for (TypeId id = 0; id < schema.types.size(); ++id) {  // the entries have their turn too
    Type& record = schema.types[id];
    link_foreign_keys(schema, record, tally);
    for (Element& element : record.elements) {
      walk(element.shape, [&](Shape& shape) {
        if (shape.is(Shape::Kind::Map)) replace_map(schema, shape, nested_type_name(record.name, element.name), tally);
      });
      // In those formats an empty list is an absent one.
      if (is_about_graphs(schema) && !element.invented) demand_a_value(schema, element, tally);
    }
  }
  lowering::wrap_nested(schema, tally,
                        [](const Shape& /*container*/, const Shape& inner) { return inner.is_container(); });
}

void account_for_arcs(const Schema& schema, const Element& element, Tally& tally) {
  const Shape& shape = element.shape;
  tally.keep(element);
  tally.keep(shape);
  if (schema.tells_absent_from_null && allows_null(shape)) {
    tally.note(element, Cause::AbsentAsNull, "A graph has no null: the arc is left out.");
  }
  if (!shape.is(Shape::Kind::List)) return;
  for (const Fact& fact : shape.facts) {
    const bool is_count = fact.feature == Feature::MinItems || fact.feature == Feature::MaxItems;
    if (fact.feature == Feature::UniqueItems || (is_count && fact.value.integer())) tally.keep(fact);
  }
  if (greatest_count(shape.facts, Feature::MaxItems) == 1) {
    tally.note(shape, Cause::Reshaped, "A list of at most one item is a single value.");
  }
  if (is_about_graphs(schema)) return;
  if (!has(shape.facts, Feature::UniqueItems)) {
    tally.note(shape, Cause::Reshaped, "The values are a set of arcs, with no order and no repeats.");
  }
  if (allows_null(shape.item())) {
    tally.note(shape, Cause::TypeNarrowed, "A graph has no null, so no value of the list can be.");
  }
  if (schema.tells_absent_from_null && !element.invented && least_count(shape.facts, Feature::MinItems) < 1) {
    tally.note(element, Cause::AbsentAsEmpty, "A graph does not tell an empty list from an absent one.");
  }
}

}  // namespace coremodels::semantic
