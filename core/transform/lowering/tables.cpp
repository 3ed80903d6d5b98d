#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "core/model/naming.hpp"
#include "core/model/walk.hpp"
#include "core/text/strings.hpp"
#include "core/transform/lowering/passes.hpp"

namespace coremodels::lowering {
namespace {

bool reaches_record(const Schema& schema, const Shape& shape) {
  return schema.record_of(shape) != nullptr ||
         std::any_of(shape.members.begin(), shape.members.end(),
                     [&](const Shape& member) { return reaches_record(schema, member); });
}

Element invented_column(std::string name, Shape shape, bool required) {
  Element column;
  column.name = std::move(name);
  column.shape = std::move(shape);
  column.required = required;
  column.invented = true;
  return column;
}

// Adds tables, keys and the columns that refer to them.
class Linker {
 public:
  explicit Linker(Schema& schema) : schema_(schema) {}

  std::string fresh_name(TypeId table, std::string_view wanted) {
    const auto [entry, is_new] = names_.try_emplace(table, NameRules{.identity = fold_case_and_accents});
    if (is_new) {
      for (const Element& column : schema_.types[table].elements) entry->second.reserve(column.name);
    }
    return entry->second.claim(wanted);
  }

  // The columns of the table's primary key, which is made if the source states none.
  const std::vector<Element>& key_of(TypeId id) {
    const auto [entry, is_new] = keys_.try_emplace(id);
    if (!is_new) return entry->second;
    Type& table = schema_.types[id];
    if (const Fact* key = find(table.facts, Feature::PrimaryKey)) {
      for (const std::string& name : key->value.texts()) {
        for (const Element& column : table.elements) {
          const bool is_plain = column.shape.is(Shape::Kind::Scalar) || schema_.taxonomy_of(column.shape) != nullptr;
          if (column.name == name && is_plain) entry->second.push_back(column);
        }
      }
      if (entry->second.size() == key->value.items().size()) return entry->second;
      // A key that holds a record cannot be referred to as it is; it stays a unique key.
      for (Fact& fact : table.facts)
        fact.feature = fact.feature == Feature::PrimaryKey ? Feature::UniqueKey : fact.feature;
    }
    const bool has_id = std::any_of(table.elements.begin(), table.elements.end(),
                                    [](const Element& column) { return lower_case(column.name) == "id"; });
    Element key = invented_column(fresh_name(id, has_id ? "row_id" : "id"), Shape::of(Scalar::integer(64), {}), true);
    key.facts.emplace_back(Feature::Generated, true, Span{});
    table.facts.emplace_back(Feature::PrimaryKey, Value::strings({key.name}), Span{});
    table.elements.insert(table.elements.begin(), key);
    entry->second = {std::move(key)};
    return entry->second;
  }

  // Columns for `from` that refer to the key of `to`; the foreign key is added to `from`, in the name of `origin`.
  std::vector<Element> refer(TypeId from, TypeId to, std::string_view prefix, bool required, const Node& origin) {
    std::vector<Element> columns;
    Value link;
    for (const Element& part : key_of(to)) {
      const std::string name = fresh_name(from, fmt::format("{}_{}", prefix, part.invented ? "id" : part.name));
      Shape shape = part.shape;
      shape.nullable = false;
      // The key's own column enforces the rest; a length is part of the column's type.
      std::erase_if(shape.facts, [](const Fact& fact) { return fact.feature != Feature::MaxLength; });
      walk(shape, [](Node& node) { node.id = 0; });
      columns.push_back(invented_column(name, std::move(shape), required));
      link.slot("from").push(name);
      link.slot("to").push(part.name);
    }
    Fact& key = schema_.types[from].facts.emplace_back(Feature::ForeignKey, std::move(link), origin.where);
    key.id = origin.id;
    key.shapes.push_back(Shape::reference(to, origin.where));
    return columns;
  }

  TypeId add_table(const Type& owner, std::string_view part, const Node& origin) {
    Type table;
    static_cast<Node&>(table) = origin;
    table.path = table.name = fmt::format("{}_{}", owner.name, part);
    table.anonymous = true;
    return schema_.add(std::move(table));
  }

 private:
  Schema& schema_;
  std::unordered_map<TypeId, NameScope> names_;
  std::unordered_map<TypeId, std::vector<Element>> keys_;
};

Value names_of(const std::vector<Element>& columns) {
  Value names = Value::array();
  for (const Element& column : columns) names.push(column.name);
  return names;
}

void add_columns(std::vector<Element>& to, std::vector<Element> columns) {
  std::move(columns.begin(), columns.end(), std::back_inserter(to));
}

// A check sees one row, so it cannot cover an alternative that is in another table.
void leave_choice(Type& table, Element& element, Tally& tally) {
  if (element.choice.empty()) return;
  tally.note(element, Cause::ExclusivityDropped,
             "It is in another table, so it may be set beside another alternative.");
  for (Choice& choice : table.choices) choice.required &= choice.name != element.choice;
  element.choice.clear();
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
    for (const Element& element : schema_.types[id].elements) {
      if (schema_.record_of(element.shape) != nullptr) keyed.push_back(element.shape.target);
      if (!holds_rows(element)) continue;
      keyed.push_back(id);
      if (!belongs_to(element.shape.item().target, id)) keyed.push_back(element.shape.item().target);
    }
    for (const TypeId table : keyed) linker_.key_of(table);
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
    for (Element& element : schema_.types[id].elements) {
      if (schema_.record_of(element.shape) != nullptr) {
        add_columns(columns, link_nested(id, element));
      } else if (holds_rows(element)) {
        link_rows(id, element);
      } else {
        columns.push_back(element);
      }
    }
    schema_.types[id].elements = std::move(columns);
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
    columns.push_back(invented_column(linker_.fresh_name(table, place), std::move(place_shape), required));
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

  Schema& schema_;
  Tally& tally_;
  Linker linker_;
  std::vector<std::size_t> uses_;
  std::optional<TypeId> root_;
  std::map<TypeId, std::vector<Element>> parent_columns_;
};

// An enum that no column has would otherwise be nowhere in the script.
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
    table.elements.push_back(invented_column("value", Shape::reference(id, taxonomy.where), true));
    static_cast<Node&>(table.elements.back()) = taxonomy;
    tally.note(taxonomy, Cause::Wrapped, "No field has this enum, so it is a table with the single column 'value'.");
    taxonomy.anonymous = true;
    schema.add(std::move(table));
  }
}

}  // namespace

void make_tables(Schema& schema, Tally& tally) {
  wrap_nested(schema, tally, [&](const Shape& container, const Shape& inner) {
    return container.is_container() && !inner.members.empty() && reaches_record(schema, inner);
  });
  split_unions(schema, tally, [&](const Shape& shape) { return reaches_record(schema, shape); });
  TableMaker(schema, tally).run();
  give_unused_enums_a_table(schema, tally);
}

void split_wide_tables(Schema& schema, Tally& tally, const std::function<RowShares(const Element&)>& share_of_row) {
  constexpr double kUsable = 0.97;  // the rest is for the key that joins the parts
  Linker linker(schema);
  const auto overflows = [&](RowShares& used, const Element& column) {
    const RowShares share = share_of_row(column);
    std::transform(used.begin(), used.end(), share.begin(), used.begin(), std::plus<>());
    return *std::max_element(used.begin(), used.end()) > kUsable;
  };
  const std::size_t declared = schema.types.size();
  for (TypeId id = 0; id < declared; ++id) {
    Type& table = schema.types[id];
    RowShares used{};
    if (std::none_of(table.elements.begin(), table.elements.end(),
                     [&](const Element& e) { return overflows(used, e); })) {
      continue;
    }
    linker.key_of(id);
    std::unordered_set<std::string> anchored;
    for (const Fact& fact : table.facts) {
      if (fact.feature != Feature::PrimaryKey && fact.feature != Feature::UniqueKey) continue;
      for (const Value& name : fact.value.items()) anchored.insert(name.text());
    }
    used = {};
    for (const Element& column : table.elements) {
      if (anchored.contains(column.name)) overflows(used, column);
    }

    std::unordered_map<std::string, TypeId> home;
    TypeId part = id;
    int parts = 1;
    for (Element& column : std::exchange(table.elements, {})) {
      const bool stays = anchored.contains(column.name);
      if (!stays && overflows(used, column)) {
        part = linker.add_table(table, std::to_string(++parts), {});
        std::vector<Element> key = linker.refer(part, id, snake_case(table.name), true, {});
        schema.types[part].facts.emplace_back(Feature::PrimaryKey, names_of(key), Span{});
        used = share_of_row(column);
        for (const Element& key_column : key) overflows(used, key_column);
        schema.types[part].elements = std::move(key);
      }
      const TypeId destination = home[column.name] = stays ? id : part;
      if (destination != id) {
        leave_choice(table, column, tally);
        tally.note(column, Cause::TableSplit,
                   fmt::format("The row is too wide for {}, so the column is in {}.", tally.target(),
                               schema.types[destination].name));
      }
      schema.types[destination].elements.push_back(std::move(column));
    }
    for (Fact& key : take(table.facts, Feature::ForeignKey)) {
      schema.types[home[key.value["from"].items().front().text()]].facts.push_back(std::move(key));
    }
  }
}

}  // namespace coremodels::lowering
