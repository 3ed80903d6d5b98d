#include <fmt/core.h>

#include "core/model/facts/keys.hpp"
#include "core/text/strings.hpp"
#include "formats/bigquery_schema/bigquery_schema.hpp"
#include "formats/bigquery_schema/vocabulary.hpp"
#include "formats/sql/type_names.hpp"
#include "formats/sql/write/clauses.hpp"
#include "formats/sql/write/keys.hpp"

namespace coremodels::bigquery_schema {
namespace {

using sql::Column;
using sql::Table;
using Kind = sql::ColumnType::Kind;

sql::Target target_for(const EncodeOptions& options) {
  return {.dialect = sql::kBigQuery, .style = options.style, .is_script = false, .nested = options.nested};
}

// In the names that `bq show` prints.
Value keys_of_type(const sql::ColumnType& type) {
  const std::string name = type.name.substr(0, type.name.find_first_of("(<"));
  Value keys = Value::object({{"type", name == "INT64"     ? "INTEGER"
                                       : name == "FLOAT64" ? "FLOAT"
                                       : name == "BOOL"    ? "BOOLEAN"
                                                           : name}});
  if (name == "RANGE") {
    keys.add("rangeElementType", Value::object({{"type", type.name.substr(6, type.name.size() - 7)}}));
  } else if (type.length) {
    keys.add("maxLength", std::to_string(*type.length));
  } else if (name != type.name) {
    keys.add("precision", std::to_string(type.holds.precision));
    keys.add("scale", std::to_string(type.holds.scale));
  }
  return keys;
}

Value names_of(const std::vector<const Column*>& columns) {
  return Value::strings(collect(columns, &Column::plain_name));
}

class Encoder {
 public:
  Encoder(const Schema& schema, const EncodeOptions& options, Tally& tally)
      : schema_(schema),
        layout_(schema, target_for(options), tally),
        tally_(tally),
        is_native_(schema.format == kName) {}

  Value encode() {
    std::vector<const Table*> tables;
    for (const Table& table : layout_.tables) {
      if (table.is_table) tables.push_back(&table);
    }
    const bool is_listed = tables.size() != 1 || own(schema_.facts, kListed) != nullptr;
    Value written = Value::array();
    for (const Table* table : tables) {
      const bool is_resource = is_listed || own(table->type->facts, kResource) != nullptr;
      tally_.keep(*table->type);
      written.push(is_resource ? resource_of(*table) : fields_of(*table, table->columns));
    }
    sql::account_for_undeclared(layout_);
    return is_listed ? std::move(written) : std::move(written.edit_items().front());
  }

 private:
  const Fact* own(const Facts& facts, std::string_view key) const {
    return is_native_ ? find(facts, Feature::Spelling, key) : nullptr;
  }

  void add_notes(const Facts& facts, Value& object) {
    for (const Fact& fact : facts) {
      if (!is_native_ || fact.feature != Feature::NativeNote) continue;
      object.slot(fact.key) = fact.value;
      tally_.keep(fact);
    }
  }

  Value reference_to(const Table& table) {
    const Fact* state = own(table.type->facts, kResource);
    Value reference = state != nullptr ? state->value["tableReference"] : Value();
    const Fact* dataset = is_native_ || layout_.is_from_sql ? find(table.type->facts, Feature::Namespace) : nullptr;
    if (dataset != nullptr && (is_native_ || !table.scope.empty())) {
      reference.slot("datasetId") = is_native_ ? dataset->value : table.scope;
      tally_.keep(*dataset);
    }
    reference.slot("tableId") = is_native_ ? table.type->name : table.plain_name;
    return reference;
  }

  Value resource_of(const Table& table) {
    const Type& type = *table.type;
    if (!is_native_) layout_.keep_named(type, table.wanted_name, table.plain_name, type.anonymous);
    const Fact* state = own(type.facts, kResource);
    Value resource = state != nullptr ? state->value : Value::object();
    resource.slot("tableReference") = reference_to(table);
    if (std::string text = sql::description_of(layout_, table, nullptr); !text.empty())
      resource.add("description", std::move(text));
    resource.add("schema", Value::object({{"fields", fields_of(table, table.columns)}}));
    if (Value keys = keys_of(table); !keys.is_null()) resource.add("tableConstraints", std::move(keys));
    add_notes(type.facts, resource);
    return resource;
  }

  Value fields_of(const Table& table, const std::vector<Column>& columns) {
    Value fields = Value::array();
    const bool are_members = &columns != &table.columns;
    for (const Column& column : columns) {
      if (!are_members) sql::account_for_field(layout_, column);
      if (!are_members) sql::enforce(layout_, column);
      fields.push(field_of(table, column));
      if (!are_members || is_native_) add_default(column, fields.edit_items().back());
    }
    return fields;
  }

  Value field_of(const Table& table, const Column& column) {
    const bool is_repeated = column.type.kind == Kind::Nested && column.shape->is(Shape::Kind::List);
    const Column& values = is_repeated ? column.members.front() : column;
    Value field = Value::object({{"name", column.plain_name}, {"type", "RECORD"}});
    field.add("mode", is_repeated ? "REPEATED" : column.takes_null ? "NULLABLE" : "REQUIRED");
    if (values.type.kind != Kind::Nested) {
      const Value keys = type_keys_of(values);
      for (const Member& member : keys.members()) field.slot(member.key) = member.value;
    }
    if (std::string text = sql::description_of(layout_, table, &column); !text.empty())
      field.add("description", std::move(text));
    add_notes(column.element->facts, field);
    if (values.type.kind == Kind::Nested) field.add("fields", fields_of(table, values.members));
    return field;
  }

  // As the source spelled them, while they still give that type.
  Value type_keys_of(const Column& values) const {
    const Fact* spelled = own(values.shape->facts, kTypeKeys);
    const std::optional<Shape> read =
        spelled != nullptr ? sql::shape_of(sql_type_of(spelled->value), {}, sql::kBigQuery) : std::nullopt;
    const sql::TypeChooser types(schema_, sql::kBigQuery, layout_.style);
    const bool holds = read && types.choose(*read, sql::kUnbounded).name == values.type.name;
    return holds ? spelled->value : keys_of_type(values.type);
  }

  void add_default(const Column& column, Value& field) {
    const Element& element = *column.element;
    const Fact* given = find(element.facts, Feature::Default);
    if (given == nullptr || !element.choice.empty()) return;
    const Fact* spelled = own(element.facts, kDefault);
    const std::optional<std::string> literal =
        spelled != nullptr ? spelled->value.text() : sql::default_literal(given->value, column, layout_);
    if (literal) field.add(std::string(kDefault), *literal);
    if (literal || (given->value.is_null() && column.takes_null)) tally_.keep(*given);
  }

  std::vector<const Column*> primary_key_of(const Table& table) const {
    const Fact* key = table.is_table ? find(table.type->facts, Feature::PrimaryKey) : nullptr;
    std::vector<const Column*> columns = key != nullptr ? table.columns_for(key->value) : std::vector<const Column*>();
    if (!is_native_ && (!layout_.is_exact() || sql::obstacle_to_key(columns, sql::kBigQuery))) columns.clear();
    return columns;
  }

  void keep_key(const Fact& key) {
    tally_.keep(key);
    if (is_native_) return;
    tally_.note(key, Cause::KeyDropped,
                fmt::format("The {} is declared, but BigQuery does not enforce it.", describe(key.feature).noun));
  }

  Value keys_of(const Table& table) {
    Value keys;
    if (const std::vector<const Column*> columns = primary_key_of(table); !columns.empty()) {
      keys.add("primaryKey", Value::object({{"columns", names_of(columns)}}));
      keep_key(*find(table.type->facts, Feature::PrimaryKey));
    }
    for (const Fact& key : table.type->facts) {
      Value written = is_native_ && key.feature == Feature::NativeConstraint ? key.value : Value();
      if (key.feature == Feature::ForeignKey) written = foreign_key(table, key);
      if (written.is_null()) continue;
      keys.slot("foreignKeys").push(std::move(written));
      keep_key(key);
    }
    return keys;
  }

  // Null unless it refers to the primary key of another table.
  Value foreign_key(const Table& table, const Fact& key) {
    const Table& other = layout_.tables[ForeignKey(key).target()];
    const std::vector<const Column*> from = table.columns_for(ForeignKey(key).from());
    const std::vector<const Column*> to = other.columns_for(ForeignKey(key).to());
    const std::vector<const Column*> primary = primary_key_of(other);
    if (from.empty() || from.size() != to.size() ||
        (!is_native_ && (&other == &table || !std::ranges::is_permutation(to, primary))))
      return {};
    Value pairs = Value::array();
    for (std::size_t at = 0; at < from.size(); ++at) {
      if (!is_native_ && !sql::can_refer(*from[at], *to[at], sql::kBigQuery)) return {};
      pairs.push(
          Value::object({{"referencingColumn", from[at]->plain_name}, {"referencedColumn", to[at]->plain_name}}));
    }
    return sql::native::present({{"name", key.key.empty() ? Value() : key.key},
                                 {"referencedTable", reference_to(other)},
                                 {"columnReferences", std::move(pairs)}});
  }

  const Schema& schema_;
  sql::Layout layout_;
  Tally& tally_;
  bool is_native_;
};

}  // namespace

void lower(Schema& schema, const EncodeOptions& options, Tally& tally) {
  if (schema.format == kName && options.nested != Nested::Native) forget_format(schema);
  if (schema.format != kName) sql::lower(schema, target_for(options), tally);
}

Value encode(const Schema& schema, const EncodeOptions& options, Tally& tally) {
  return Encoder(schema, options, tally).encode();
}

}  // namespace coremodels::bigquery_schema
