#include "connectors/dbt/entry.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "connectors/dbt/columns.hpp"
#include "connectors/dbt/dbt.hpp"
#include "connectors/dbt/jinja.hpp"
#include "connectors/dbt/schema_file.hpp"
#include "connectors/dbt/types.hpp"
#include "core/model/facts/keys.hpp"
#include "core/model/naming.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/transform/accounting.hpp"
#include "formats/sql/identifier.hpp"
#include "formats/sql/native.hpp"

namespace coremodels::dbt {
namespace {

// dbt renders a column's name, and pastes it between quotes as it is.
std::string legal_column_name(std::string_view name) {
  std::string legal(name.empty() ? "_" : name);
  const bool is_template = has_jinja(name);
  const auto is_illegal = [&](char c) {
    return c == '"' || c == '`' || is_control(c) || (is_template && (c == '{' || c == '}'));
  };
  std::replace_if(legal.begin(), legal.end(), is_illegal, '_');
  return legal;
}

// dbt refuses a test that is stated twice.
void add_once(Value& list, Value item) {
  const std::string text = compact_json(item);
  if (std::ranges::none_of(list.items(), [&](const Value& other) { return compact_json(other) == text; }))
    list.push(std::move(item));
}

void add_test(Value& owner, const char* name, Value arguments) {
  add_once(owner.slot("data_tests"), Value::object({{name, Value::object({{"arguments", std::move(arguments)}})}}));
}

// The test pastes each value between single quotes, after rendering it.
std::string test_value(const std::string& text) {
  const std::string in_sql = replace_all(text, "'", "''");
  const bool looks_like_call = trim(text).ends_with(')') && is_one_of(trim(text.substr(0, text.find('('))),
                                                                      {"env_var", "ref", "var", "source", "doc"});
  return looks_like_call ? as_raw_block(in_sql) : as_jinja_text(in_sql);
}

Value sql_names(const auto& columns) {
  return Value::array(collect<Value>(columns, [](const auto* column) { return column->in_sql; }));
}

// Whether a type that was read from its name alone is the shape, but for the rules that a column adds.
bool is_type_of(const Shape& shape, const Shape& type) {
  return shape.kind == type.kind && !shape.is(Shape::Kind::Reference) &&
         (!shape.is(Shape::Kind::Scalar) || shape.scalar == type.scalar) &&
         std::ranges::equal(shape.members, type.members, is_type_of);
}

void keep_as_stated(const Shape& shape, const Shape& type, Tally& tally) {
  tally.keep(shape);
  for (const Fact& fact : shape.facts) {
    const Fact* stated = find(type.facts, fact.feature, fact.key);
    if (stated != nullptr && canonical_json(stated->value) == canonical_json(fact.value)) tally.keep(fact);
  }
  for (std::size_t at = 0; at < shape.members.size(); ++at) keep_as_stated(shape.members[at], type.members[at], tally);
}

// That of a script's column, unless it is a counter or the script's own, which a model cannot be cast to.
std::string take_column_type(const Schema& schema, const Element& element, Tally& tally) {
  const Fact* origin = sql::native::find(schema.facts, sql::native::kDialect);
  const Fact* column = sql::native::find(element.facts, sql::native::kColumn);
  if (origin == nullptr || column == nullptr) return "";
  const sql::native::ColumnSpelling spelling{column->value};
  const sql::Dialect& dialect = sql::dialect_of(origin->value.text());
  if (spelling.type() == nullptr || spelling.is_serial()) return "";
  std::optional<Shape> type = sql::shape_of(spelling.type()->text(), {}, dialect);
  if (type && !is_type_of(element.shape, *type)) type = sql::stored_shape_of(spelling.type()->text(), {}, dialect);
  if (!type || !is_type_of(element.shape, *type)) return "";
  keep_as_stated(element.shape, *type, tally);
  return spelling.type()->text();
}

}  // namespace

EntryWriter::EntryWriter(const Schema& schema, std::string_view origin, Tally& tally)
    : schema_(schema), origin_(origin), tally_(tally) {}

void EntryWriter::fill(TypeId id, Value& entry) {
  const Type& type = schema_.types[id];
  annotate(type.facts, type.name, entry);
  const Fact* contract = find(type.facts, Feature::Contract);
  // Only a contract holds another vendor's dataset to its types.
  const bool has_contract = contract != nullptr || (origin_ != kVendor && !type.elements.empty());
  if (contract != nullptr) tally_.keep(*contract);
  if (has_contract) {
    if (origin_ != kVendor) entry.slot("config").add("materialized", "table");
    entry.slot("config").add("contract", Value::object({{"enforced", true}}));
  }
  Value columns;
  for (const Element& element : type.elements)
    columns.push(write_column(element, columns_of(id).at(element.name), has_contract));
  if (!columns.is_null()) entry.add("columns", std::move(columns));
  const Fact* primary = find(type.facts, Feature::PrimaryKey);
  for (const Fact& fact : type.facts) {
    if (&fact == primary || fact.feature == Feature::UniqueKey) add_key(id, fact, has_contract, entry);
    if (fact.feature == Feature::ForeignKey) add_foreign_key(id, fact, has_contract, entry);
  }
}

const EntryWriter::Columns& EntryWriter::columns_of(TypeId id) {
  const auto [entry, is_new] = columns_.try_emplace(id);
  if (!is_new) return entry->second;
  const std::vector<Element>& elements = schema_.types[id].elements;
  std::vector<std::string> names = NameScope({legal_column_name}).claim_all(requests_for(elements));
  std::unordered_map<std::string, int> uses;
  for (const std::string& name : names) ++uses[lower_case(name)];
  for (std::size_t at = 0; at < elements.size(); ++at) {
    std::string in_sql = uses[lower_case(names[at])] > 1 ? enclose(names[at], '"', '"') : sql::identifier(names[at]);
    if (origin_ == kVendor && names[at] == elements[at].name) {
      const std::string& quoted = metadata_of(elements[at].facts)["quotedName"].text();
      if (!quoted.empty()) in_sql = quoted;
      if (quoted.empty() && is_column_name(names[at]) && uses[lower_case(names[at])] == 1) in_sql = names[at];
    }
    entry->second[elements[at].name] = {unquoted(in_sql).value_or(names[at]), in_sql, at,
                                        elements[at].shape.is_container()};
  }
  return entry->second;
}

std::vector<const EntryWriter::Column*> EntryWriter::columns_named(TypeId id, const Value& names) {
  const Columns& all = columns_of(id);
  std::vector<const Column*> columns;
  for (const Value& name : names.items()) {
    const auto found = name.is_string() ? all.find(name.text()) : all.end();
    if (found == all.end() || found->second.is_list) return {};
    columns.push_back(&found->second);
  }
  return columns;
}

void EntryWriter::annotate(const Facts& facts, std::string_view name, Value& entry) {
  if (const std::string text = take_documentation(facts, name, tally_); !text.empty())
    entry.add("description", as_jinja_text(text));
  Value meta;
  for (const Fact& fact : facts) {
    const bool is_owner = fact.feature == Feature::Owner && meta.find("owner") == nullptr;
    const bool is_mapping = fact.feature == Feature::Mapping && meta[kMapsTo].find(fact.key) == nullptr;
    if (!fact.value.is_string() || (!is_owner && !is_mapping)) continue;
    (is_owner ? meta.slot("owner") : meta.slot(kMapsTo).slot(fact.key)) = as_jinja_text(fact.value.text());
    tally_.keep(fact);
  }
  if (!meta.is_null()) entry.slot("config").add("meta", std::move(meta));
}

Value EntryWriter::write_column(const Element& element, const Column& column, bool has_contract) {
  const bool is_respelled = origin_ == kVendor && lower_case(column.name) == lower_case(element.name);
  tally_.keep_named(element, element.name, is_respelled ? element.name : column.name, element.invented);
  account_for_presence(schema_, element, tally_);
  Value entry = Value::object({{"name", column.name}});
  if (column.in_sql != column.name) entry.add("quote", true);
  annotate(element.facts, element.name, entry);
  if (const std::string type = take_type(element); !type.empty()) entry.add("data_type", as_jinja_text(type));
  if (element.always_has_value()) {
    if (has_contract) entry.add("constraints", Value::array({Value::object({{"type", "not_null"}})}));
    entry.slot("data_tests").push("not_null");
  } else if (element.required && schema_.tells_absent_from_null) {
    tally_.note(element, Cause::RequiredNotEnforced,
                "The value may be null, and a table does not tell that from absent.");
  }
  add_accepted_values(element.shape, entry);
  return entry;
}

// Empty where the type is not known.
std::string EntryWriter::take_type(const Element& element) {
  const Shape& shape = element.shape;
  // A warehouse's own name for the type, which is all that the shape was read from but for accepted values.
  const Value& metadata = vendor_metadata(element.facts, origin_);
  if (origin_ == kVendor || (origin_ == "snowflake" && !metadata.is_null())) {
    walk(shape, [&](const Shape& inner) {
      tally_.keep(inner);
      for (const Fact& fact : inner.facts) {
        if (fact.feature != Feature::AllowedValues) tally_.keep(fact);
      }
    });
    return origin_ == kVendor ? type_from(metadata, type_source_of(metadata)) : metadata["nativeType"].text();
  }
  if (std::string own = take_column_type(schema_, element, tally_); !own.empty()) return own;
  if (!shape.is(Shape::Kind::Scalar) && schema_.taxonomy_of(shape) == nullptr) {
    if (shape.is(Shape::Kind::Any)) tally_.keep(shape);
    return "json";
  }
  Shape plain = Shape::of(shape.scalar, {});
  plain.facts = shape.facts;
  const std::string name = lower_case(sql::standard_name(plain));
  const Shape written = sql::shape_of(name, {}).value();
  account_for_scalar(shape, written.scalar, name, tally_);
  if (shape.is(Primitive::Bytes)) {
    tally_.note(shape, Cause::TypeApproximated,
                fmt::format("Warehouses share no name for bytes. Put yours in the place of '{}'.", name));
  }
  for (const Fact& fact : shape.facts) {
    if (fact.feature == Feature::MaxLength && has(written.facts, Feature::MaxLength)) tally_.keep(fact);
  }
  return name;
}

void EntryWriter::add_accepted_values(const Shape& shape, Value& column) {
  if (const Type* taxonomy = schema_.taxonomy_of(shape); taxonomy != nullptr && !taxonomy->terms.empty()) {
    Value values;
    tally_.keep(*taxonomy);
    for (const Term& term : taxonomy->terms) {
      tally_.keep(term);
      values.push(test_value(term.name));
    }
    if (!taxonomy->anonymous)
      tally_.note(*taxonomy, Cause::TypeInlined, "Its values are written at each column that has them.");
    add_test(column, "accepted_values", Value::object({{"values", std::move(values)}}));
  }
  const Fact* allowed = find(shape.facts, Feature::AllowedValues);
  if (allowed == nullptr || (!shape.is(Shape::Kind::Scalar) && origin_ != kVendor)) return;
  Value values;
  bool has_text = false;
  for (const Value& value : allowed->value.items()) {
    if (value.is_array() || value.is_object()) return;
    has_text |= value.is_string();
    if (!value.is_null()) values.push(value.is_string() ? Value(test_value(value.text())) : value);
  }
  if (values.is_null()) return;
  Value arguments = Value::object({{"values", std::move(values)}});
  if (!has_text) arguments.add("quote", false);
  add_test(column, "accepted_values", std::move(arguments));
  tally_.keep(*allowed);
}

void EntryWriter::add_key(TypeId id, const Fact& key, bool has_contract, Value& entry) {
  const std::vector<const Column*> columns = columns_named(id, key.value);
  if (columns.empty()) return;
  tally_.keep(key);
  const bool is_primary = key.feature == Feature::PrimaryKey;
  for (const Column* column : columns) {
    Value& written = entry.slot("columns").edit_items()[column->position];
    if (is_primary) add_once(written.slot("data_tests"), "not_null");
    if (columns.size() == 1) add_once(written.slot("data_tests"), "unique");
  }
  const bool is_model = find(schema_.types[id].facts, Feature::Spelling, kResource)->value["kind"].is_text("model");
  if ((is_primary && is_model) || (has_contract && columns.size() > 1)) {
    entry.slot("constraints")
        .push(Value::object({{"type", is_primary ? "primary_key" : "unique"}, {"columns", sql_names(columns)}}));
  } else if (columns.size() > 1) {
    add_test(entry, "dbt_utils.unique_combination_of_columns",
             Value::object({{"combination_of_columns", sql_names(columns)}}));
  }
}

void EntryWriter::add_foreign_key(TypeId id, const Fact& key, bool has_contract, Value& entry) {
  const TypeId target = ForeignKey(key).target();
  const Fact* resource = find(schema_.types[target].facts, Feature::Spelling, kResource);
  const std::vector<const Column*> from = columns_named(id, ForeignKey(key).from());
  const std::vector<const Column*> to = columns_named(target, ForeignKey(key).to());
  if (resource == nullptr || from.empty() || from.size() != to.size()) return;
  const Value& named = resource->value;
  const std::string call =
      to_jinja({named["source"].text(), named["package"].text(), named["name"].text(), named["version"].text()});
  if (from.size() == 1) {
    add_test(entry.slot("columns").edit_items()[from.front()->position], "relationships",
             Value::object({{"to", call}, {"field", to.front()->in_sql}}));
  } else if (has_contract && target != id) {  // a model that refers to itself could never be built
    entry.slot("constraints")
        .push(Value::object(
            {{"type", "foreign_key"}, {"columns", sql_names(from)}, {"to", call}, {"to_columns", sql_names(to)}}));
  } else {
    return;
  }
  tally_.keep_all(key);
}

}  // namespace coremodels::dbt
