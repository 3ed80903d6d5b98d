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

bool is_plain(const Schema& schema, const Shape& shape) {
  return shape.is(Shape::Kind::Scalar) || schema.taxonomy_of(shape) != nullptr;
}

bool is_single_reference(const Fact& fact) {
  return fact.feature == Feature::ForeignKey && key_parts(fact).size() == 1;
}

// The foreign keys of one element each, by its name.
using References = std::unordered_map<std::string, Facts>;
References references_in(const Facts& facts) {
  References references;
  for (const Fact& fact : facts) {
    if (is_single_reference(fact)) references[key_parts(fact)[0].text()].push_back(fact);
  }
  return references;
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

  std::string fresh_name(TypeId table, std::string_view wanted) { return names_in(table).claim(wanted); }

  // Before the table's columns are taken out of it.
  void survey_names(TypeId table) { names_in(table); }
  // The table is to get columns of `other`, so it leaves their names free.
  void share_names(TypeId table, TypeId other) { names_.insert_or_assign(table, names_in(other)); }

  // The columns of the table's primary key, which is made if the source states none.
  const std::vector<Element>& key_of(TypeId id) {
    const auto [entry, is_new] = keys_.try_emplace(id);
    if (!is_new) return entry->second;
    Type& table = schema_.types[id];
    if (const Fact* key = find(table.facts, Feature::PrimaryKey)) {
      for (const std::string& name : key->value.texts()) {
        for (const Element& column : table.elements) {
          if (column.name == name && is_plain(schema_, column.shape)) entry->second.push_back(column);
        }
      }
      if (!entry->second.empty() && entry->second.size() == key->value.items().size()) return entry->second;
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
    if (const Fact* scope = find(owner.facts, Feature::Namespace)) table.facts.push_back(*scope);
    return schema_.add(std::move(table));
  }

 private:
  NameScope& names_in(TypeId table) {
    const auto [entry, is_new] = names_.try_emplace(table, NameRules{.identity = fold_case_and_accents});
    if (is_new) {
      for (const Element& column : schema_.types[table].elements) entry->second.reserve(column.name);
    }
    return entry->second;
  }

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
    return element.shape.is(Shape::Kind::List) && is_plain(schema_, element.shape.item());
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
    linker_.survey_names(id);
    for (Element& element : schema_.types[id].elements) {
      if (schema_.record_of(element.shape) != nullptr) {
        add_columns(columns, link_nested(id, element));
      } else if (holds_rows(element)) {
        link_rows(id, element);
      } else if (lists_values(element) && references.contains(element.name)) {
        link_references(id, element, std::move(references[element.name]));
        linked.insert(element.name);
      } else {
        columns.push_back(std::move(element));
      }
    }
    schema_.types[id].elements = std::move(columns);
    std::erase_if(schema_.types[id].facts, [&](const Fact& fact) {
      return is_single_reference(fact) && linked.contains(key_parts(fact)[0].text());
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
    table.elements.push_back(invented_column(linker_.fresh_name(links, "position"), place, true));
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

class TableSplitter {
 public:
  TableSplitter(Schema& schema, Tally& tally, Linker& linker, const ShareOfRow& share_of_row, TypeId id)
      : schema_(schema),
        tally_(tally),
        linker_(linker),
        share_of_row_(share_of_row),
        id_(id),
        table_(schema.types[id]) {}

  void run() {
    survey_keys();
    if (std::none_of(table_.elements.begin(), table_.elements.end(), [&](const Element& e) { return overflows(e); })) {
      return;
    }
    linker_.key_of(id_);
    linker_.survey_names(id_);
    survey_keys();
    used_ = {};
    for (const Element& column : table_.elements) {
      if (anchored_.contains(column.name)) overflows(column);
    }
    std::unordered_map<std::string, TypeId> home;
    for (Element& column : std::exchange(table_.elements, {})) {
      const TypeId destination = home[column.name] = anchored_.contains(column.name) ? id_ : part_for(column);
      if (destination != id_) {
        leave_choice(table_, column, tally_);
        tally_.note(column, Cause::TableSplit,
                    fmt::format("The row is too wide for {}, so the column is in {}.", tally_.target(),
                                schema_.types[destination].name));
      }
      schema_.types[destination].elements.push_back(std::move(column));
    }
    const auto home_of = [&](const Fact& key) {
      const auto found = key_parts(key).empty() ? home.end() : home.find(key_parts(key).front().text());
      return found != home.end() ? found->second : id_;
    };
    for (Fact& key : take_if(table_.facts, [&](const Fact& fact) { return home_of(fact) != id_; })) {
      schema_.types[home_of(key)].facts.push_back(std::move(key));
    }
  }

 private:
  // A key must be in one table, and what others refer to in this one.
  void survey_keys() {
    for (const Fact& fact : table_.facts) {
      for (const Value& name : key_parts(fact)) {
        keyed_.insert(name.text());
        if (!is_single_reference(fact)) anchored_.insert(name.text());
      }
    }
  }

  bool overflows(const Element& column) {
    constexpr double kUsable = 0.97;  // the rest is for the key that joins the parts
    const RowShares share = share_of_row_(column, keyed_.contains(column.name));
    std::transform(used_.begin(), used_.end(), share.begin(), used_.begin(), std::plus<>());
    return *std::max_element(used_.begin(), used_.end()) > kUsable;
  }

  TypeId part_for(const Element& column) {
    if (!overflows(column)) return part_;
    part_ = linker_.add_table(table_, std::to_string(++parts_), {});
    linker_.share_names(part_, id_);
    std::vector<Element> key = linker_.refer(part_, id_, snake_case(table_.name), true, {});
    schema_.types[part_].facts.emplace_back(Feature::PrimaryKey, names_of(key), Span{});
    used_ = {};
    overflows(column);
    for (const Element& key_column : key) {
      keyed_.insert(key_column.name);
      overflows(key_column);
    }
    schema_.types[part_].elements = std::move(key);
    return part_;
  }

  Schema& schema_;
  Tally& tally_;
  Linker& linker_;
  const ShareOfRow& share_of_row_;
  TypeId id_;
  Type& table_;
  TypeId part_ = id_;
  int parts_ = 1;
  RowShares used_{};
  std::unordered_set<std::string> keyed_;
  std::unordered_set<std::string> anchored_;
};

}  // namespace

const std::vector<Value>& key_parts(const Fact& fact) {
  const bool lists_them = fact.feature == Feature::PrimaryKey || fact.feature == Feature::UniqueKey;
  static const Value kNone;
  return (lists_them ? fact.value : fact.feature == Feature::ForeignKey ? fact.value["from"] : kNone).items();
}

void make_tables(Schema& schema, Tally& tally) {
  wrap_nested(schema, tally, [&](const Shape& container, const Shape& inner) {
    return container.is_container() && !inner.members.empty() && reaches_record(schema, inner);
  });
  split_unions(schema, tally, [&](const Shape& shape) { return reaches_record(schema, shape); });
  TableMaker(schema, tally).run();
  give_unused_enums_a_table(schema, tally);
}

void split_wide_tables(Schema& schema, Tally& tally, const ShareOfRow& share_of_row) {
  Linker linker(schema);
  const std::size_t declared = schema.types.size();
  for (TypeId id = 0; id < declared; ++id) TableSplitter(schema, tally, linker, share_of_row, id).run();
}

}  // namespace coremodels::lowering
