#include "connectors/snowflake/ddl.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_set>

#include "connectors/snowflake/column_ddl.hpp"
#include "connectors/snowflake/snowflake.hpp"
#include "core/model/naming.hpp"
#include "core/text/strings.hpp"
#include "core/transform/accounting.hpp"
#include "core/transform/lowering/passes.hpp"
#include "core/transform/pipeline.hpp"

namespace coremodels::snowflake {
namespace {

// The key of a mixin that tells the encoder where a dataset goes: [database, schema, table], or null for no table.
constexpr const char* kPlace = "snowflake-table";

// Each name is quoted, so none is a keyword. One in upper case is the same name unquoted.
std::string identifier(std::string_view name) { return enclose(name, '"', '"'); }

std::string as_it_stands(std::string_view name) {
  std::string legal(name.empty() ? "_" : name);
  std::replace_if(legal.begin(), legal.end(), is_control, '_');
  return legal;
}

std::string as_landed(std::string_view name) { return as_it_stands(landed_name(name)); }

struct Column {
  const Element* element;
  std::string name;
  std::string type;
};

struct Table {
  // None unless each of the names is a column, and is there once.
  std::vector<const Column*> columns_named(const Value& names) const {
    std::vector<const Column*> named;
    std::unordered_set<std::size_t> seen;
    for (const Value& element_name : names.items()) {
      const auto found = column_at.find(element_name.text());
      if (!element_name.is_string() || found == column_at.end() || !seen.insert(found->second).second) return {};
      named.push_back(&columns[found->second]);
    }
    return named;
  }

  const Type* record = nullptr;
  std::string schema;  // quoted, as is the name
  std::string name;
  std::vector<Column> columns;
  std::unordered_map<std::string_view, std::size_t> column_at;
  std::set<std::set<const Column*>> keys;  // what a foreign key may refer to
};

std::string listed(const std::vector<const Column*>& columns) {
  std::string list;
  for (const Column* column : columns) list += (list.empty() ? "" : ", ") + column->name;
  return list;
}

// Tables first and foreign keys after them, so the script runs top to bottom even with cycles.
class Encoder {
 public:
  Encoder(const Schema& schema, Tally& tally)
      : schema_(schema),
        tally_(tally),
        is_native_(schema.format == kVendor),
        rules_{.legalise = is_native_ ? as_it_stands : as_landed, .max_bytes = 255} {}

  std::string encode() {
    lay_out();
    std::set<std::string> schemas;
    for (const auto& [id, table] : tables_) {
      if (!table.schema.empty()) schemas.insert(fmt::format("CREATE SCHEMA IF NOT EXISTS {};\n", table.schema));
    }
    std::vector<std::string> sections{join({schemas.begin(), schemas.end()}, "")};
    for (auto& [id, table] : tables_) sections.push_back(create_table(table));
    for (const auto& [id, table] : tables_) sections.push_back(add_foreign_keys(table));
    account_for_nested_records();
    std::erase(sections, "");
    return sections.empty() ? "-- The estate has no tables with known columns.\n" : join(sections, "\n");
  }

 private:
  // Folding the case of a plain name changes nothing, as an unquoted name is folded too.
  void keep_named(const Node& node, const std::string& name, const std::string& written, bool invented) {
    tally_.keep_named(node, name, written, invented || (is_identifier(name) && upper_case(name) == written));
  }

  void lay_out() {
    std::map<std::string, std::vector<TypeId>> by_schema;
    for (TypeId id = 0; id < schema_.types.size(); ++id) {
      const Type& type = schema_.types[id];
      const Fact* place = find(type.facts, Feature::Mixin, kPlace);
      if (place == nullptr || !type.is(Type::Kind::Record)) continue;
      if (place->value.is_null() || type.elements.empty()) {
        tally_.note(type, Cause::TypeDropped,
                    place->value.is_null() ? "The dataset is no table."
                                           : "No column of the dataset is known, and a table needs one.");
        continue;
      }
      const std::vector<std::string> parts = place->value.texts();
      const auto part = [&](std::size_t at) { return identifier(NameScope(rules_).claim(parts[at])); };
      by_schema[parts[1].empty() ? "" : parts[0].empty() ? part(1) : part(0) + "." + part(1)].push_back(id);
    }
    // Creating a schema makes it the session's, so a table with none would land in whichever came last.
    if (by_schema.size() > 1 && by_schema.contains("")) {
      const std::vector<TypeId> homeless = std::move(by_schema.extract("").mapped());
      std::vector<TypeId>& usual = by_schema[identifier("PUBLIC")];
      usual.insert(usual.end(), homeless.begin(), homeless.end());
    }
    for (const auto& [schema, ids] : by_schema) {
      std::vector<NameRequest> requests;
      for (const TypeId id : ids)
        requests.push_back({find(schema_.types[id].facts, Feature::Mixin, kPlace)->value.items().back().text()});
      const std::vector<std::string> names = NameScope(rules_).claim_all(requests);
      for (std::size_t at = 0; at < ids.size(); ++at) {
        Table& table = tables_[ids[at]];
        table.record = &schema_.types[ids[at]];
        table.schema = schema;
        table.name = (schema.empty() ? "" : schema + ".") + identifier(names[at]);
        keep_named(*table.record, requests[at].name, names[at], false);
        add_columns(table);
      }
    }
  }

  void add_columns(Table& table) {
    const std::vector<std::string> names = NameScope(rules_).claim_all(requests_for(table.record->elements));
    for (const Element& element : table.record->elements) {
      const std::size_t at = table.column_at[element.name] = table.columns.size();
      keep_named(element, element.name, names[at], element.invented);
      account_for_presence(schema_, element, tally_);
      table.columns.push_back({&element, identifier(names[at]), column_type(element, schema_, tally_)});
    }
  }

  std::string create_table(Table& table) {
    const Type& record = *table.record;
    if (is_view(record))
      tally_.note(record, Cause::Reshaped, "The view's query is not known, so it is a table with the view's columns.");
    std::vector<std::string> keys;
    std::unordered_set<const Column*> primary;
    for (const Fact& key : record.facts) {
      const bool is_primary = key.feature == Feature::PrimaryKey && primary.empty();
      if (key.feature != Feature::PrimaryKey && key.feature != Feature::UniqueKey) continue;
      const std::vector<const Column*> columns = table.columns_named(key.value);
      if (columns.empty()) continue;
      keep_key(key);
      if (is_primary) primary.insert(columns.begin(), columns.end());
      if (table.keys.emplace(columns.begin(), columns.end()).second || is_primary)
        keys.push_back(fmt::format("{} ({})", is_primary ? "PRIMARY KEY" : "UNIQUE", listed(columns)));
    }
    std::vector<std::string> lines;
    lines.reserve(table.columns.size() + keys.size());
    for (const Column& column : table.columns) lines.push_back(column_line(column, primary.contains(&column)));
    lines.insert(lines.end(), keys.begin(), keys.end());
    const std::string comment = take_documentation(record.facts, record.name, tally_);
    return fmt::format("CREATE {}TABLE {} (\n  {}\n){};\n",
                       metadata_of(record.facts)["is_transient"].is_true() ? "TRANSIENT " : "", table.name,
                       join(lines, ",\n  "), comment.empty() ? "" : " COMMENT = " + string_literal(comment));
  }

  std::string column_line(const Column& column, bool is_in_primary_key) {
    const Element& element = *column.element;
    // A VARIANT has a null of its own.
    const bool is_not_null = element.required && (!element.shape.nullable || element.shape.is(Shape::Kind::Any));
    if (is_in_primary_key && !is_not_null)
      tally_.note(element, Cause::ConstraintAdded, "A column of the primary key is NOT NULL.");
    const std::string comment = take_documentation(element.facts, element.name, tally_);
    return fmt::format("{} {}{}{}{}", column.name, column.type, is_not_null || is_in_primary_key ? " NOT NULL" : "",
                       default_clause(element, schema_, tally_),
                       comment.empty() ? "" : " COMMENT " + string_literal(comment));
  }

  void keep_key(const Fact& key) {
    tally_.keep(key);
    if (is_native_) return;
    tally_.note(key, Cause::KeyDropped,
                fmt::format("The {} is declared, but Snowflake does not enforce it.", describe(key.feature).noun));
  }

  std::string add_foreign_keys(const Table& table) {
    std::string statements;
    for (const Fact& key : table.record->facts) {
      const auto other = key.feature == Feature::ForeignKey ? tables_.find(key.shapes.front().target) : tables_.end();
      if (other == tables_.end()) continue;
      const std::vector<const Column*> from = table.columns_named(key.value["from"]);
      const std::vector<const Column*> to = other->second.columns_named(key.value["to"]);
      const bool types_agree = std::equal(from.begin(), from.end(), to.begin(), to.end(), [](auto* a, auto* b) {
        return a->type.substr(0, a->type.find('(')) == b->type.substr(0, b->type.find('('));
      });
      if (!types_agree || !other->second.keys.contains({to.begin(), to.end()})) {
        tally_.change(key, Cause::KeyDropped,
                      fmt::format("The reference to {} is no foreign key: Snowflake needs a declared key there, of the "
                                  "same types.",
                                  other->second.record->path));
        continue;
      }
      keep_key(key);
      statements += fmt::format("ALTER TABLE {} ADD FOREIGN KEY ({}) REFERENCES {} ({});\n", table.name, listed(from),
                                other->second.name, listed(to));
    }
    return statements;
  }

  // Their fields are inside a semi-structured column.
  void account_for_nested_records() {
    std::vector<TypeId> starts;
    starts.reserve(tables_.size());
    for (const auto& [id, table] : tables_) {
      for (const Element& element : table.record->elements) {
        walk(element.shape, [&](const Shape& shape) {
          if (shape.is(Shape::Kind::Reference)) starts.push_back(shape.target);
        });
      }
    }
    const std::vector<bool> is_nested = reachable_from(schema_, std::move(starts), false);
    for (TypeId id = 0; id < is_nested.size(); ++id) {
      const Type& record = schema_.types[id];
      if (!is_nested[id] || !record.is(Type::Kind::Record) || tables_.contains(id)) continue;
      tally_.keep(record);
      for (const Element& element : record.elements) {
        tally_.change(element, Cause::JsonValue, "The field is inside a semi-structured column, and is not declared.");
        walk(element.shape, [&](const Shape& part) { tally_.keep(part); });
      }
    }
  }

  const Schema& schema_;
  Tally& tally_;
  bool is_native_;
  NameRules rules_;
  std::map<TypeId, Table> tables_;
};

constexpr Format kDdl{
    .name = "snowflake-ddl",
    .title = "Snowflake",
    .lower = [](Schema& schema, const EncodeOptions& /*options*/,
                Tally& tally) { lowering::reduce_to_records(schema, tally); },
    .encode = [](const Schema& schema, const EncodeOptions& /*options*/,
                 Tally& tally) { return Value(Encoder(schema, tally).encode()); },
};

}  // namespace

Generated generate_ddl(const Estate& estate, const Connector& origin) {
  Schema schema = to_schema(estate);
  schema.format = origin.name;
  for (const Dataset& dataset : estate.datasets) {
    Type& type = schema.types[dataset.type];
    std::optional<TableName> place =
        origin.table_of != nullptr ? origin.table_of(type) : TableName{"", type.scope, type.name};
    if (place && place->schema.empty()) place->schema = type.scope;
    Value parts = place ? Value::strings({place->database, place->schema, place->table}) : Value();
    type.facts.emplace_back(Feature::Mixin, std::move(parts), Span{}, kPlace);
  }
  Conversion conversion = convert(std::move(schema), kDdl, {});
  return {{{"schema.sql", conversion.text()}}, std::move(conversion.ledger)};
}

}  // namespace coremodels::snowflake
