#include "connectors/snowflake/column_ddl.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/model/bounds.hpp"
#include "core/text/calendar.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "core/transform/accounting.hpp"

namespace coremodels::snowflake {
namespace {

constexpr int kMostDigits = 38;
constexpr int kFinestSeconds = 9;

struct ScalarType {
  std::string name;
  Scalar holds;
  std::optional<std::int64_t> length{};
};

ScalarType sized(const char* name, const Shape& shape, std::int64_t longest) {
  const std::optional<std::int64_t> length = greatest_count(shape.facts, Feature::MaxLength);
  if (!length || *length < 1 || *length > longest) return {name, shape.scalar};
  return {fmt::format("{}({})", name, *length), shape.scalar, length};
}

ScalarType number_type(const Scalar& scalar) {
  constexpr int kUsualScale = 9;
  const bool is_stated = scalar.precision > 0;
  const int precision = is_stated ? std::min(scalar.precision, kMostDigits) : kMostDigits;
  const int scale = is_stated ? std::clamp(scalar.scale, 0, std::min(precision, kMostDigits - 1)) : kUsualScale;
  return {fmt::format("NUMBER({},{})", precision, scale), Scalar::decimal(precision, scale)};
}

ScalarType temporal_type(const char* name, Scalar scalar) {
  scalar.scale = std::min(scalar.scale, kFinestSeconds);
  return {scalar.scale == Scalar::kUnstated ? name : fmt::format("{}({})", name, scalar.scale), scalar};
}

ScalarType scalar_type(const Shape& shape) {
  constexpr std::int64_t kLongestText = 134'217'728;
  const Scalar& scalar = shape.scalar;
  switch (scalar.kind) {
    case Primitive::String: return sized("VARCHAR", shape, kLongestText);
    case Primitive::Bytes: return sized("BINARY", shape, kLongestText / 2);
    case Primitive::Boolean: return {"BOOLEAN", scalar};
    case Primitive::Integer: return {"NUMBER(38,0)", Scalar::integer(0)};
    case Primitive::Float: return {"FLOAT", Scalar::floating(64)};
    case Primitive::Decimal: return number_type(scalar);
    case Primitive::Uuid: return {"VARCHAR(36)", {}};
    case Primitive::Date: return {"DATE", scalar};
    case Primitive::Time: return scalar.zoned ? ScalarType{"VARCHAR", {}} : temporal_type("TIME", scalar);
    case Primitive::Timestamp: return temporal_type(scalar.zoned ? "TIMESTAMP_TZ" : "TIMESTAMP_NTZ", scalar);
    default: return {"VARCHAR", {}};
  }
}

bool is_vector(std::string_view name) {
  const std::size_t comma = name.find(',');
  if (!is_one_of(name.substr(0, comma), {"VECTOR(INT", "VECTOR(FLOAT"}) || !name.ends_with(')')) return false;
  const std::string_view size = name.substr(comma + 1, name.size() - comma - 2);
  return !size.empty() && std::all_of(size.begin(), size.end(), is_digit);
}

// A type of Snowflake's that the model only comes near. No other native name is written: it is the user's text.
std::optional<std::string> exact_type(const Shape& shape, Tally& tally) {
  for (const Fact& fact : shape.facts) {
    if (fact.feature != Feature::NativeType && fact.feature != Feature::Unresolved) continue;
    const std::string name = replace_all(upper_case(fact.value.text()), " ", "");
    const bool is_local = name == "TIMESTAMP_LTZ" && shape.is(Primitive::Timestamp);
    if (!is_local && !is_one_of(name, {"GEOGRAPHY", "GEOMETRY", "DECFLOAT"}) && !is_vector(name)) continue;
    walk(shape, [&](const Shape& part) { tally.keep(part); });
    tally.keep(fact);
    return is_local ? temporal_type("TIMESTAMP_LTZ", shape.scalar).name : name;
  }
  return std::nullopt;
}

std::string semi_structured_type(const Shape& shape, const Schema& schema, Tally& tally) {
  walk(shape, [&](const Shape& part) { tally.keep(part); });
  const bool is_object = shape.is(Shape::Kind::Map) || schema.record_of(shape) != nullptr;
  std::string name = is_object ? "OBJECT" : shape.is(Shape::Kind::List) ? "ARRAY" : "VARIANT";
  const bool has_text_keys = !shape.is(Shape::Kind::Map) || shape.members.front().is(Primitive::String);
  if (!has_text_keys || !(shape.is_container() ? shape.item() : shape).is(Shape::Kind::Any)) {
    tally.note(shape, Cause::TypeApproximated,
               fmt::format("The {} is written as {}, which does not check what is in it.",
                           abbreviate(schema.describe(shape), 80), name));
  }
  return name;
}

std::optional<std::string> number_literal(const Value& value, const Scalar& holds) {
  if (!value.is_number()) return std::nullopt;
  const Number number(value.text());
  const bool fits = number.integer_digits() + number.fraction_digits() <= kMostDigits &&
                    range_of(holds).contains(number) &&
                    (holds.kind == Primitive::Float || number.fraction_digits() <= std::max(holds.scale, 0));
  return fits ? number.plain() : std::nullopt;
}

// None unless a column of the type takes the value as it is.
std::optional<std::string> literal_of(const Value& value, const ScalarType& type) {
  if (type.holds.is_numeric()) return number_literal(value, type.holds);
  if (type.holds.kind == Primitive::Boolean)
    return value.is_boolean() ? std::optional(value.is_true() ? "TRUE" : "FALSE") : std::nullopt;
  if (!value.is_string()) return std::nullopt;
  const std::string& text = value.text();
  if (type.holds.kind == Primitive::String) {
    const bool fits = static_cast<std::int64_t>(count_characters(text)) <= type.length.value_or(INT64_MAX);
    return fits ? std::optional(string_literal(text)) : std::nullopt;
  }
  const bool is_moment = (type.holds.kind == Primitive::Date && parse_date(text)) ||
                         (type.holds.kind == Primitive::Time && parse_time(text)) ||
                         (type.holds.kind == Primitive::Timestamp && parse_timestamp(text));
  return is_moment ? std::optional(string_literal(text) + "::" + type.name) : std::nullopt;
}

}  // namespace

std::string string_literal(std::string_view text) {
  std::string literal = "'";
  for (const char letter : text) {
    if (letter == '\'' || letter == '\\') {
      literal.append(2, letter);
    } else if (letter == '\n' || letter == '\r' || letter == '\t') {
      literal += letter == '\n' ? "\\n" : letter == '\r' ? "\\r" : "\\t";
    } else if (is_control(letter)) {
      literal += fmt::format("\\x{:02x}", static_cast<int>(letter));
    } else {
      literal += letter;
    }
  }
  return literal + "'";
}

std::string column_type(const Element& column, const Schema& schema, Tally& tally) {
  const Shape& shape = column.shape;
  if (std::optional<std::string> exact = exact_type(shape, tally)) return *exact;
  if (const Type* taxonomy = schema.taxonomy_of(shape)) {
    tally.keep(shape);
    tally.keep(*taxonomy);
    for (const Term& term : taxonomy->terms) tally.keep(term);
    tally.note(column, Cause::EnumNotEnforced, "Snowflake has no enum, so the column is VARCHAR and takes any text.");
    return "VARCHAR";
  }
  if (!shape.is(Shape::Kind::Scalar)) return semi_structured_type(shape, schema, tally);
  const ScalarType type = scalar_type(shape);
  account_for_scalar(shape, type.holds, type.name, tally);
  for (const Fact& fact : shape.facts) {
    if (fact.feature == Feature::MaxLength && type.length) tally.keep(fact);
  }
  return type.name;
}

std::string default_clause(const Element& column, const Schema& schema, Tally& tally) {
  const Shape& shape = column.shape;
  const bool is_enum = schema.taxonomy_of(shape) != nullptr;
  if (!is_enum && (!shape.is(Shape::Kind::Scalar) || find(shape.facts, Feature::NativeType) != nullptr) &&
      !shape.is(Primitive::Timestamp)) {
    return "";
  }
  const ScalarType type = is_enum ? ScalarType{"VARCHAR", {}} : scalar_type(shape);
  const auto keeping = [&](const Fact& fact, const std::string& clause) {
    tally.keep(fact);
    return " " + clause;
  };
  const Fact* generated = find(column.facts, Feature::Generated);
  if (generated != nullptr && type.holds.is_numeric()) return keeping(*generated, "AUTOINCREMENT");
  if (const Fact* given = find(column.facts, Feature::Default)) {
    if (given->value.is_null() && !column.required) return keeping(*given, "DEFAULT NULL");
    if (const auto literal = literal_of(given->value, type)) return keeping(*given, "DEFAULT " + *literal);
  }
  const Fact* expression = find(column.facts, Feature::NativeNote, "column_default");
  const std::string call = expression != nullptr ? upper_case(expression->value.text()) : "";
  const bool is_known = is_one_of(call, {"CURRENT_TIMESTAMP()", "CURRENT_DATE()", "CURRENT_TIME()", "SYSDATE()",
                                         "CURRENT_USER()", "UUID_STRING()"});
  return is_known ? keeping(*expression, "DEFAULT " + call) : "";
}

}  // namespace coremodels::snowflake
