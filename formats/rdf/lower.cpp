#include <fmt/core.h>

#include <unordered_map>

#include "core/model/naming.hpp"
#include "core/transform/lowering/passes.hpp"
#include "formats/rdf/emitter.hpp"
#include "formats/rdf/vocabulary.hpp"

namespace coremodels::rdf {
namespace {

// The key's own type and limits are said at the record that it identifies.
void refer_to(Shape& key, TypeId target, Tally& tally) {
  walk(key, [&](const Fact& fact) { tally.settle(fact); });
  Shape reference = Shape::reference(target, key.where);
  reference.id = key.id;
  reference.nullable = key.nullable;
  key = std::move(reference);
}

// In a graph a foreign key of one field is a property whose values are the records themselves.
void link_foreign_keys(const Schema& schema, Type& record, Tally& tally) {
  if (!has(record.facts, Feature::ForeignKey)) return;
  std::unordered_map<std::string_view, Element*> elements;
  for (Element& element : record.elements) elements.emplace(element.name, &element);
  std::erase_if(record.facts, [&](const Fact& fact) {
    const std::vector<Value>& from = fact.value["from"].items();
    if (fact.feature != Feature::ForeignKey || from.size() != 1 || fact.shapes.empty()) return false;
    const Type* target = schema.record_of(fact.shapes.front());
    const auto found = elements.find(from.front().text());
    if (target == nullptr || found == elements.end()) return false;
    Shape& shape = found->second->shape;
    refer_to(shape.is(Shape::Kind::List) ? shape.item() : shape, fact.shapes.front().target, tally);
    elements.erase(found);
    tally.replace(fact, Cause::Reshaped,
                  fmt::format("'{}' links to the {} itself, not to its key.", from.front().text(), target->name));
    return true;
  });
}

Element entry_part(std::string name, Shape shape) {
  Element part;
  static_cast<Node&>(part) = shape;
  part.name = std::move(name);
  part.invented = true;
  part.required = true;
  part.shape = std::move(shape);
  return part;
}

// The entries' own maps have their turn with the new record.
void list_entries(Schema& schema, Shape& shape, const std::string& name, Tally& tally) {
  if (!shape.is(Shape::Kind::Map)) {
    for (Shape& member : shape.members) list_entries(schema, member, name, tally);
    return;
  }
  tally.note(shape, Cause::Reshaped, "RDF has no maps, so each entry is a record with a key and a value.");
  Type entry = open_record(nested_type_name(name, "entry"), shape.where);
  entry.anonymous = true;
  entry.elements = {entry_part("key", std::move(shape.members[0])), entry_part("value", std::move(shape.members[1]))};
  shape.kind = Shape::Kind::List;
  shape.members = {Shape::reference(schema.add(std::move(entry)), shape.where)};
  shape.facts.emplace_back(Feature::UniqueItems, true, shape.where);
}

}  // namespace

void lower_to_vocabulary(Schema& schema, Tally& tally) {
  if (is_from_rdf(schema)) return;
  lowering::reduce_to_records(schema, tally, {.inheritance = true, .scalar_aliases = true, .open_records = true});
  for (TypeId id = 0; id < schema.types.size(); ++id) {
    Type& type = schema.types[id];
    link_foreign_keys(schema, type, tally);
    for (Element& element : type.elements) {
      if (element.shape.members.empty()) continue;
      list_entries(schema, element.shape, element.invented ? type.name : nested_type_name(type.name, element.name),
                   tally);
    }
  }
  lowering::wrap_nested(schema, tally,
                        [](const Shape& /*container*/, const Shape& inner) { return inner.is_container(); });
}

}  // namespace coremodels::rdf
