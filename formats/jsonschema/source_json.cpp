#include "formats/jsonschema/source_json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "core/model/bounds.hpp"
#include "core/model/walk.hpp"
#include "core/text/base64.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "formats/linkml/instances.hpp"
#include "formats/linkml/linkml.hpp"
#include "formats/protobuf/features.hpp"
#include "formats/protobuf/names.hpp"
#include "formats/protobuf/protobuf.hpp"
#include "formats/protobuf/types.hpp"
#include "formats/sql/dialects/dialect.hpp"
#include "formats/sql/native.hpp"
#include "formats/sql/sql.hpp"

namespace coremodels::jsonschema {
namespace {

void add_spelling(Facts& facts, const char* key, Value value) {
  facts.emplace_back(Feature::Spelling, std::move(value), Span{}, key);
}

void make_text(Shape& shape, std::string_view pattern) {
  shape.scalar = {};
  shape.facts.emplace_back(Feature::Pattern, pattern, shape.where);
}

// Of a message or an enum, under the key of its format: the fields that must be written, and whether it is open.
const Fact* json_form_of(const Type& type) { return find(type.facts, Feature::Mixin, protobuf::kName); }

void add_json_form(Type& type) {
  const protobuf::Features features(type.facts);
  Value form = Value::object({{"open", features[protobuf::kEnumType] == "OPEN"}});
  for (const Element& field : type.elements) {
    if (field.required && protobuf::presence_of(field, features) != protobuf::Presence::Implicit)
      form.slot("written").add(field.name, true);
  }
  type.facts.emplace_back(Feature::Mixin, std::move(form), Span{}, std::string(protobuf::kName));
}

class ProtoJson {
 public:
  ProtoJson(Schema& schema, Tally& tally) : schema_(schema), tally_(tally) {}

  void run() {
    for (Type& type : schema_.types) {
      if (json_form_of(type) == nullptr) continue;
      type.is(Type::Kind::Record) ? spell_message(type) : spell_enum(type);
      add_spelling(type.facts, kIsMessage, true);
    }
  }

 private:
  // A number that an open enum does not list has no name to be written by.
  static void spell_enum(Type& taxonomy) {
    Value numbers = Value::object({{"type", "integer"}});
    if (json_form_of(taxonomy)->value["open"].is_true()) {
      numbers.add("format", "int32");
    } else {
      std::unordered_set<std::string> seen;
      for (const Term& term : taxonomy.terms) {
        const Fact* number = find(term.facts, Feature::Number);
        if (number != nullptr && seen.insert(number->value.text()).second) numbers.slot("enum").push(number->value);
      }
    }
    add_spelling(taxonomy.facts, kAlsoNumbers, std::move(numbers));
  }

  void spell_message(Type& message) {
    const Value written = json_form_of(message)->value["written"];
    std::unordered_set<std::string> names;
    for (const Element& field : message.elements) names.insert(field.name);
    for (Element& field : message.elements) {
      Value unusual;
      spell_presence(field, written.find(field.name) != nullptr, unusual);
      const std::string usual = protobuf::camel_case(field.name, false);
      const std::string name = protobuf::option_in(field.facts, "json_name", usual);
      if (names.insert(name).second) add_spelling(field.facts, kOtherName, name);
      if (name != usual) unusual.add(kJsonName, name);
      if (const Fact* option = find(field.facts, Feature::NativeNote, "json_name")) tally_.settle(*option);
      if (!unusual.is_null()) add_spelling(field.facts, kIsMessage, std::move(unusual));
      spell_value(field.shape.is_container() ? field.shape.item() : field.shape);
    }
    if (find(message.facts, Feature::Extension, protobuf::kRange) != nullptr)
      message.facts.emplace_back(Feature::PatternContent, std::vector{Shape::any({})}, Span{}, kExtensionNames);
  }

  void spell_presence(Element& field, bool is_always_written, Value& unusual) const {
    const std::optional<Value> zero = zero_of(schema_, field.shape);
    if (!zero) return;
    if (const Fact* given = find(field.facts, Feature::Default)) {
      if (!field.required && canonical_json(given->value) == canonical_json(*zero))
        unusual.add(kExplicitPresence, true);
    } else if (field.required && !is_always_written) {
      field.required = false;
      field.facts.emplace_back(Feature::Default, *zero, field.where);
    }
  }

  static void spell_value(Shape& shape) {
    if (shape.is(Primitive::Duration)) return make_text(shape, kSecondsPattern);
    if (shape.is(Shape::Kind::Scalar) && !pattern_of_quoted(shape.scalar).empty())
      add_spelling(shape.facts, kAlsoText, pattern_of_quoted(shape.scalar));
  }

  Schema& schema_;
  Tally& tally_;
};

// The values that a server writes into JSON as it prints them.
class PrintedValues {
 public:
  PrintedValues(const sql::RowJson& row, Tally& tally) : row_(row), tally_(tally) {}

  void run(Schema& schema) {
    const auto respell_default = [&](Facts& facts, const Shape& shape) {
      const Shape& values = schema.resolved(shape);
      if (!(values.is(Shape::Kind::List) ? schema.resolved(values.item()) : values).is(Primitive::Bytes)) return;
      for (Fact& fact : facts) {
        if (fact.feature == Feature::Default) to_hex(fact.value);
      }
    };
    for (Type& type : schema.types) {
      respell_default(type.facts, type.aliased);
      for (Element& column : type.elements) respell_default(column.facts, column.shape);
    }
    for (Type& type : schema.types) {
      respell(type.aliased);
      for (Element& column : type.elements) respell(column.shape);
    }
  }

 private:
  static void to_hex(Value& value) {
    for (std::size_t at = 0; at < value.items().size(); ++at) to_hex(value.edit_items()[at]);
    if (!value.is_string()) return;
    std::string hex = "\\x";
    for (const char byte : from_base64(value.text()).value_or(""))
      hex += fmt::format("{:02x}", static_cast<unsigned char>(byte));
    value = std::move(hex);
  }

  void respell(Shape& shape) {
    for (Shape& member : shape.members) respell(member);
    if (shape.is(Primitive::Bytes)) return respell_bytes(shape);
    if (shape.is(Primitive::Duration)) return respell_time(shape, kIntervalPattern);
    if (shape.is(Primitive::Time) && shape.scalar.zoned) return respell_time(shape, kShortOffsetPattern);
    const Fact* exact = find(shape.facts, Feature::NativeType);
    if (exact == nullptr) return;
    std::string name = lower_case(trim(exact->value.text().substr(0, exact->value.text().find('('))));
    name.erase(0, name.rfind('.') + 1);
    std::erase(name, '"');
    if (shape.is(Shape::Kind::Map)) shape.item().nullable = true;
    if (sql::matches_any(name, row_.printed)) add_branch(shape, Shape::of({}, shape.where));
    if (sql::matches_any(name, row_.objects)) add_branch(shape, Shape::map(Shape::any(shape.where), shape.where));
  }

  static void add_branch(Shape& shape, Shape other) {
    const bool nullable = std::exchange(shape.nullable, false);
    shape = Shape::any_of({shape, std::move(other)}, shape.where);
    shape.nullable = nullable;
  }

  void respell_bytes(Shape& shape) {
    for (Fact& fact : shape.facts) {
      if (fact.feature == Feature::AllowedValues) to_hex(fact.value);
    }
    const std::int64_t least = least_count(shape.facts, Feature::MinLength).value_or(0);
    const std::optional<std::int64_t> most = greatest_count(shape.facts, Feature::MaxLength);
    for (const Feature length : {Feature::MinLength, Feature::MaxLength}) tally_.settle_all(take(shape.facts, length));
    if (most && *most < least) {
      shape.kind = Shape::Kind::Never;
      return;
    }
    const std::string count =
        least == 0 && !most ? "*" : fmt::format("{{{},{}}}", least, most ? std::to_string(*most) : "");
    make_text(shape, fmt::format("{}{}$", kHexPattern, count));
  }

  void respell_time(Shape& shape, std::string_view pattern) {
    if (shape.scalar.scale != Scalar::kUnstated) {
      tally_.note(shape, Cause::PrecisionWidened,
                  fmt::format("JSON Schema does not state the precision of {}.", describe(shape.scalar)));
    }
    make_text(shape, pattern);
  }

  const sql::RowJson& row_;
  Tally& tally_;
};

// The formats that describe tables, and the estates of vendors, which have no format.
bool has_rows(const Schema& schema) {
  return !schema.tells_absent_from_null &&
         is_one_of(schema.format, {sql::kName, "bigquery-schema", "odcs", "osi", "osi-json", ""});
}

// By type. A stream was read from a JSON Schema, which says itself where null is valid.
std::vector<bool> of_streams(const Schema& schema) {
  std::vector<TypeId> streams;
  for (TypeId id = 0; id < schema.types.size(); ++id) {
    if (find(schema.types[id].facts, Feature::Mixin, "airbyte") != nullptr) streams.push_back(id);
  }
  return reachable_from(schema, std::move(streams), false);
}

}  // namespace

std::string_view pattern_of_quoted(const Scalar& scalar) {
  if (scalar.kind == Primitive::Float && scalar.bits > 0) return "^(NaN|-?Infinity)$";
  if (scalar.kind != Primitive::Integer || scalar.bits != 64) return "";
  return scalar.is_unsigned ? "^[0-9]+$" : "^-?[0-9]+$";
}

std::optional<Value> zero_of(const Schema& schema, const Shape& shape) {
  if (shape.is(Shape::Kind::Never)) return Value();
  if (const Type* taxonomy = schema.taxonomy_of(shape); taxonomy != nullptr && !taxonomy->terms.empty())
    return taxonomy->terms.front().name;
  if (!shape.is(Shape::Kind::Scalar)) return std::nullopt;
  return shape.scalar.is_numeric() ? Value(0) : shape.is(Primitive::Boolean) ? Value(false) : Value("");
}

std::string pattern_of_name(std::string_view name) {
  std::string pattern = "^";
  for (const char letter : name) {
    if (is_among(letter, R"(\^$.|?*+()[]{})")) pattern += '\\';
    pattern += letter;
  }
  return pattern + "$";
}

void remember_messages(Schema& schema) {
  const auto is_numbered = [](const auto& member) { return has(member.facts, Feature::Number); };
  for (Type& type : schema.types) {
    // An estate may hold files of several formats.
    if (std::ranges::any_of(type.elements, is_numbered) || std::ranges::any_of(type.terms, is_numbered))
      add_json_form(type);
  }
}

void spell_as_source(Schema& schema, Tally& tally) {
  for (Type& type : schema.types) {
    if (schema.format == protobuf::kName && !type.is(Type::Kind::Alias)) add_json_form(type);
  }
  ProtoJson(schema, tally).run();
  if (schema.format == linkml::kName) return linkml::spell_instances(schema, tally);
  if (!has_rows(schema)) return;
  const Fact* origin = schema.format == sql::kName ? sql::native::find(schema.facts, sql::native::kDialect) : nullptr;
  const sql::Dialect* dialect = origin != nullptr ? &sql::dialect_of(origin->value.text()) : nullptr;
  if (dialect != nullptr && dialect->row_json.prints_values) PrintedValues(dialect->row_json, tally).run(schema);
  const bool has_plain_lists = dialect != nullptr && dialect->nesting.has_plain_lists;  // a row has [] for no list
  const std::vector<bool> states_nulls = of_streams(schema);
  for (TypeId id = 0; id < schema.types.size(); ++id) {
    if (states_nulls[id] || json_form_of(schema.types[id]) != nullptr) continue;
    for (Element& column : schema.types[id].elements)
      column.shape.nullable |= !column.required && (!has_plain_lists || !column.shape.is(Shape::Kind::List));
  }
}

}  // namespace coremodels::jsonschema
