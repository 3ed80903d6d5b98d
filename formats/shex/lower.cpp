#include <fmt/core.h>

#include <unordered_map>

#include "core/model/naming.hpp"
#include "core/model/walk.hpp"
#include "core/transform/lowering/families.hpp"
#include "core/transform/lowering/passes.hpp"
#include "formats/shex/facts.hpp"
#include "formats/shex/shex.hpp"

namespace coremodels::shex {
namespace {

// In a graph a reference is an arc to the node, whatever its key.
void link_foreign_keys(const Schema& schema, Type& record, Tally& tally) {
  if (!has(record.facts, Feature::ForeignKey)) return;
  std::unordered_map<std::string_view, Element*> unlinked;
  for (Element& element : record.elements) unlinked[element.name] = &element;
  std::erase_if(record.facts, [&](const Fact& fact) {
    const std::vector<Value>& from = fact.value["from"].items();
    if (fact.feature != Feature::ForeignKey || from.size() != 1 || fact.shapes.empty()) return false;
    const Type* target = schema.record_of(fact.shapes.front());
    const auto found = unlinked.find(from.front().text());
    if (target == nullptr || found == unlinked.end()) return false;
    Shape& whole = found->second->shape;
    Shape& key = whole.is(Shape::Kind::List) ? whole.item() : whole;
    unlinked.erase(found);
    tally.settle(fact);
    tally.settle_all(std::exchange(key.facts, {}));  // the record's own key has them
    if (!is_about_graphs(schema)) {
      tally.note(key, Cause::Reshaped,
                 fmt::format("The field links to a node of {}, and does not hold its key.", target->name));
    }
    key.kind = Shape::Kind::Reference;
    key.target = fact.shapes.front().target;
    key.members.clear();
    return true;
  });
}

Element part_of_entry(const Shape& map, std::string name, Shape shape) {
  Element part;
  static_cast<Node&>(part) = map;
  part.name = std::move(name);
  part.invented = true;
  part.required = true;
  part.shape = std::move(shape);
  return part;
}

// A map of anything is a node with any arcs. Any other is a set of entries.
void replace_map(Schema& schema, Shape& map, const std::string& name, Tally& tally) {
  Type record;
  static_cast<Node&>(record) = map;
  record.path = record.name = name;
  record.anonymous = true;
  if (lowering::is_unconstrained(map.item()) && map.members.front().is(Primitive::String)) {
    record.facts.emplace_back(Feature::OpenContent, std::vector{map.item()}, map.where);
    map.members.clear();
    map.kind = Shape::Kind::Reference;
    map.target = schema.add(std::move(record));
    return;
  }
  tally.note(map, Cause::Reshaped, "ShEx has no map, so each entry is a node with a 'key' and a 'value'.");
  record.name += "Entry";
  record.elements = {part_of_entry(map, "key", std::move(map.members.front())),
                     part_of_entry(map, "value", std::move(map.item()))};
  map.members = {Shape::reference(schema.add(std::move(record)), map.where)};
  map.kind = Shape::Kind::List;
}

}  // namespace

void lower(Schema& schema, const EncodeOptions& /*options*/, Tally& tally) {
  if (schema.format == kName) return;
  lowering::reduce_to_records(schema, tally, {.inheritance = true, .scalar_aliases = true, .open_records = true});
  for (TypeId id = 0; id < schema.types.size(); ++id) {  // the entries have their turn too
    Type& record = schema.types[id];
    link_foreign_keys(schema, record, tally);
    for (Element& element : record.elements) {
      walk(element.shape, [&](Shape& shape) {
        if (shape.is(Shape::Kind::Map)) replace_map(schema, shape, nested_type_name(record.name, element.name), tally);
      });
    }
  }
  lowering::wrap_nested(schema, tally,
                        [](const Shape& /*container*/, const Shape& inner) { return inner.is_container(); });
}

}  // namespace coremodels::shex
