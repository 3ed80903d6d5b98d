#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "core/model/facts/keys.hpp"
#include "core/model/naming.hpp"
#include "core/model/verify.hpp"
#include "core/model/walk.hpp"
#include "core/text/strings.hpp"
#include "core/transform/lowering/linker.hpp"
#include "core/transform/lowering/passes.hpp"

namespace coremodels::lowering {
namespace {

// The foreign keys of one element each, by its name.
using References = std::unordered_map<std::string, Facts>;
References references_in(const Facts& facts) {
  References references;
  for (const Fact& fact : facts) {
    if (is_single_reference(fact)) references[key_parts(fact)[0].text()].push_back(fact);
  }
  return references;
}

void add_columns(std::vector<Element>& to, std::vector<Element> columns) {
  std::move(columns.begin(), columns.end(), std::back_inserter(to));
}

class TableMaker {
 public:
  TableMaker(Schema& schema, Tally& tally)
      : schema_(schema), tally_(tally), linker_(schema), uses_(count_references(schema)), root_(main_type(schema)) {}

  void run() {
    const std::size_t declared = schema_.types.size();
    for (TypeId id = 0; id < declared; ++id) give_keys(id);
    for (TypeId id = 0; id < declared; ++id) link(id);
    for (auto& [id, columns] : parent_columns_) add_columns(schema_.types[id].elements, std::move(columns));
  }

 private:
  // Keys go in front of a table's columns, so they are made before any table's columns are rewritten.
  void give_keys(TypeId id) {
    std::vector<TypeId> keyed;
    const References references = references_in(schema_.types[id].facts);
    for (const Element& element : schema_.types[id].elements) {
      if (lists_values(element) && references.contains(element.name)) keyed.push_back(id);
      if (schema_.record_of(element.shape) != nullptr) keyed.push_back(element.shape.target);
      if (!holds_rows(element)) continue;
      keyed.push_back(id);
      if (!belongs_to(element.shape.item().target, id)) keyed.push_back(element.shape.item().target);
    }
    for (const TypeId table : keyed) linker_.key_of(table);
  }

  bool lists_values(const Element& element) const {
    return element.shape.is(Shape::Kind::List) && schema_.is_plain(element.shape.item());
  }

  bool holds_rows(const Element& element) const {
    return element.shape.is_container() && schema_.record_of(element.shape.item()) != nullptr;
  }

  // A record that one list alone uses can point at its parent; one that is shared needs a table of links.
  bool belongs_to(TypeId child, TypeId parent) const {
    return uses_[child] == 1 && child != parent && child != root_ &&
           (!has(schema_.types[child].facts, Feature::PrimaryKey) || made_key(child));
  }

  bool made_key(TypeId id) const { return find(schema_.types[id].facts, Feature::PrimaryKey)->id == 0; }

  void link(TypeId id) {
    std::vector<Element> columns;
    References references = references_in(schema_.types[id].facts);
    std::unordered_set<std::string> linked;
    std::unordered_set<std::string> moved;
    linker_.survey_names(id);
    for (Element& element : schema_.types[id].elements) {
      if (schema_.record_of(element.shape) != nullptr) {
        add_columns(columns, link_nested(id, element));
      } else if (holds_rows(element)) {
        moved.insert(element.name);
        link_rows(id, element);
      } else if (lists_values(element) && references.contains(element.name)) {
        link_references(id, element, std::move(references[element.name]));
        linked.insert(element.name);
      } else {
        columns.push_back(std::move(element));
      }
    }
    schema_.types[id].elements = std::move(columns);
    const auto has_left = [&](const Value& name) {
      return moved.contains(name.text()) || linked.contains(name.text());
    };
    std::erase_if(schema_.types[id].facts, [&](const Fact& key) {
      if (key.feature == Feature::ForeignKey)
        return is_single_reference(key) && linked.contains(key_parts(key)[0].text());
      if (std::none_of(key_parts(key).begin(), key_parts(key).end(), has_left)) return false;
      tally_.replace(key, Cause::KeyDropped,
                     fmt::format("The {} on ({}) is not enforced: its fields are not separate columns of one table.",
                                 describe(key.feature).noun, join(key.value.texts(), ", ")));
      return true;
    });
  }

  std::vector<Element> link_nested(TypeId id, Element& element) {
    const Shape& shape = element.shape;
    std::vector<Element> columns =
        linker_.refer(id, shape.target, element.name, element.required && !shape.nullable, shape);
    static_cast<Node&>(columns.front()) = element;
    columns.front().facts = std::move(element.facts);
    columns.front().choice = element.choice;
    tally_.note(element, Cause::NestedTable,
                fmt::format("The record is a row of {}, which the column '{}' refers to.",
                            schema_.types[shape.target].name, columns.front().name));
    for (Fact& key : schema_.types[id].facts) {
      if (key.feature != Feature::PrimaryKey && key.feature != Feature::UniqueKey) continue;
      Value renamed = Value::array();
      for (const Value& name : key.value.items()) {
        const Value standing_for = name.text() == element.name ? names_of(columns) : Value::array({name});
        for (const Value& column : standing_for.items()) renamed.push(column);
      }
      key.value = std::move(renamed);
    }
    return columns;
  }

  void link_rows(TypeId id, Element& element) {
    const Type& parent = schema_.types[id];
    const Shape& item = element.shape.item();
    const bool is_list = element.shape.is(Shape::Kind::List);
    const bool direct = belongs_to(item.target, id);
    const TypeId table = direct ? item.target : linker_.add_table(parent, element.name, element);
    // A named record may also stand alone, with no parent.
    const bool required = !direct || schema_.types[table].anonymous;

    std::vector<Element> columns = linker_.refer(table, id, snake_case(parent.name), required, element.shape);
    const std::string place = (direct ? element.name + "_" : "") + (is_list ? "position" : "key");
    Shape place_shape = is_list ? Shape::of(Scalar::integer(32), {}) : element.shape.members.front();
    columns.push_back(Element::invent(linker_.fresh_name(table, place), std::move(place_shape), required));
    schema_.types[table].facts.emplace_back(direct ? Feature::UniqueKey : Feature::PrimaryKey, names_of(columns),
                                            Span{});
    if (direct) {
      static_cast<Node&>(columns.back()) = element;
      columns.back().facts = std::move(element.facts);
    } else {
      schema_.types[table].facts.insert(schema_.types[table].facts.end(), element.facts.begin(), element.facts.end());
      add_columns(columns, linker_.refer(table, item.target, is_list ? "item" : "value", !item.nullable, item));
    }
    add_columns(parent_columns_[table], std::move(columns));
    tally_.note(element, Cause::ChildTable,
                fmt::format("Each {} is a row of {}, which refers to its parent.", is_list ? "item" : "entry",
                            schema_.types[table].name));
    if (direct && item.nullable) tally_.note(item, Cause::TypeNarrowed, "A row of a child table cannot be null.");
    leave_choice(schema_.types[id], element, tally_);
  }

  // No server holds the items of an array to a foreign key.
  void link_references(TypeId id, Element& element, Facts keys) {
    const Type& parent = schema_.types[id];
    const TypeId links = linker_.add_table(parent, element.name, element);
    Type& table = schema_.types[links];
    const std::string item_name = linker_.fresh_name(links, element.name);
    table.elements = linker_.refer(links, id, snake_case(parent.name), true, element.shape);
    Value owner_and_item = names_of(table.elements);
    owner_and_item.push(item_name);
    const Shape place = Shape::of(Scalar::integer(32), {});
    table.elements.push_back(Element::invent(linker_.fresh_name(links, "position"), place, true));
    table.facts.emplace_back(Feature::PrimaryKey, names_of(table.elements), Span{});
    if (const Fact* distinct = find(element.shape.facts, Feature::UniqueItems)) {
      table.facts.emplace_back(Feature::UniqueKey, std::move(owner_and_item), distinct->where).id = distinct->id;
    }
    append(table.facts, std::move(keys));
    tally_.note(element, Cause::ChildTable,
                fmt::format("Each item is a row of {}, which refers to its parent.", table.name));
    leave_choice(schema_.types[id], element, tally_);
    Element& item = table.elements.emplace_back(element);
    item.shape = element.shape.item();
    item.required = true;
  }

  Schema& schema_;
  Tally& tally_;
  Linker linker_;
  std::vector<std::size_t> uses_;
  std::optional<TypeId> root_;
  std::map<TypeId, std::vector<Element>> parent_columns_;
};

}  // namespace

void give_unused_enums_a_table(Schema& schema, Tally& tally) {
  const std::vector<std::size_t> uses = count_references(schema);
  for (TypeId id = 0; id < uses.size(); ++id) {
    if (uses[id] > 0 || !schema.types[id].is(Type::Kind::Taxonomy)) continue;
    Type& taxonomy = schema.types[id];
    Type table;
    static_cast<Node&>(table) = taxonomy;
    table.name = taxonomy.name;
    table.scope = taxonomy.scope;
    table.facts = std::exchange(taxonomy.facts, {});
    table.elements.push_back(Element::invent("value", Shape::reference(id, taxonomy.where), true, taxonomy));
    tally.note(taxonomy, Cause::Wrapped, "No field has this enum, so it is a table with the single column 'value'.");
    taxonomy.anonymous = true;
    schema.add(std::move(table));
  }
}

void make_tables(Schema& schema, Tally& tally) {
  wrap_nested(schema, tally, [&](const Shape& container, const Shape& inner) {
    return container.is_container() && !inner.members.empty() && schema.reaches_record(inner);
  });
  split_unions(schema, tally, [&](const Shape& shape) { return schema.reaches_record(shape); });
  TableMaker(schema, tally).run();
  give_unused_enums_a_table(schema, tally);
  verify_after("make_tables", schema);
}

}  // namespace coremodels::lowering
