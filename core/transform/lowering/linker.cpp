#include "core/transform/lowering/linker.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/model/facts/keys.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "core/transform/lowering/passes.hpp"

namespace coremodels::lowering {

bool is_single_reference(const Fact& fact) {
  return fact.feature == Feature::ForeignKey && key_parts(fact).size() == 1;
}

Value names_of(const std::vector<Element>& columns) {
  return Value::array(collect<Value>(columns, [](const Element& column) { return column.name; }));
}

void leave_choice(Type& table, Element& element, Tally& tally) {
  if (element.choice.empty()) return;
  tally.note(element, Cause::ExclusivityDropped,
             "It is in another table, so it may be set beside another alternative.");
  for (Choice& choice : table.choices) choice.required &= choice.name != element.choice;
  element.choice.clear();
}

NameScope& Linker::names_in(TypeId table) {
  const auto [entry, is_new] = names_.try_emplace(table, NameRules{.identity = fold_case_and_accents});
  if (is_new) {
    for (const Element& column : schema_.types[table].elements) entry->second.reserve(column.name);
  }
  return entry->second;
}

const std::vector<Element>& Linker::key_of(TypeId id) {
  const auto [entry, is_new] = keys_.try_emplace(id);
  std::vector<Element>& columns = entry->second;
  if (!is_new) return columns;
  Type& table = schema_.types[id];
  if (const Fact* key = find(table.facts, Feature::PrimaryKey)) {
    for (const Value& name : key->value.items()) {
      const auto* column =
          find_where(table.elements, [&](const Element& element) { return element.name == name.text(); });
      if (column != nullptr && schema_.is_plain(column->shape)) columns.push_back(*column);
    }
    if (!columns.empty() && columns.size() == key->value.items().size()) return columns;
  }
  // A key that holds a record cannot be referred to as it is; it stays a unique key.
  for (Fact& fact : table.facts) {
    if (fact.feature == Feature::PrimaryKey) fact.feature = Feature::UniqueKey;
  }
  const bool has_id =
      std::ranges::any_of(table.elements, [](const Element& column) { return lower_case(column.name) == "id"; });
  Element key = Element::invent(fresh_name(id, has_id ? "row_id" : "id"), Shape::of(Scalar::integer(64), {}), true);
  key.facts.emplace_back(Feature::Generated, true, Span{});
  table.facts.emplace_back(Feature::PrimaryKey, Value::strings({key.name}), Span{});
  table.elements.insert(table.elements.begin(), key);
  columns = {std::move(key)};
  return columns;
}

std::vector<Element> Linker::refer(TypeId from, TypeId to, std::string_view prefix, bool required, const Node& origin) {
  std::vector<Element> columns;
  Fact key = make_foreign_key({}, to, {}, origin.where);
  key.id = origin.id;
  for (const Element& part : key_of(to)) {
    const std::string name = fresh_name(from, fmt::format("{}_{}", prefix, part.invented ? "id" : part.name));
    Shape shape = part.shape;
    shape.nullable = false;
    // The key's own column enforces the rest; a length is part of the column's type.
    std::erase_if(shape.facts, [](const Fact& fact) { return fact.feature != Feature::MaxLength; });
    walk(shape, [](Node& node) { node.id = 0; });
    columns.push_back(Element::invent(name, std::move(shape), required));
    ForeignKey(key).edit_from().push(name);
    ForeignKey(key).edit_to().push(part.name);
  }
  schema_.types[from].facts.push_back(std::move(key));
  return columns;
}

TypeId Linker::add_table(const Type& owner, std::string_view part, const Node& origin) {
  Type table;
  static_cast<Node&>(table) = origin;
  table.path = table.name = fmt::format("{}_{}", owner.name, part);
  table.anonymous = true;
  if (const Fact* scope = find(owner.facts, Feature::Namespace)) table.facts.push_back(*scope);
  return schema_.add(std::move(table));
}

}  // namespace coremodels::lowering
