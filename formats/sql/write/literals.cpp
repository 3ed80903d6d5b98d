#include <fmt/core.h>

#include <algorithm>

#include "core/text/base64.hpp"
#include "core/text/calendar.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "formats/sql/write/clauses.hpp"

namespace coremodels::sql {
namespace {

using Literal = std::optional<std::string>;

bool is_uuid(std::string_view text) {
  constexpr std::string_view kLayout = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  return std::equal(text.begin(), text.end(), kLayout.begin(), kLayout.end(),
                    [](char letter, char wanted) { return wanted == '-' ? letter == '-' : is_hex_digit(letter); });
}

Literal fitting_number(const Value& value, const Scalar& holds, const Dialect& dialect) {
  if (!value.is_number()) return std::nullopt;
  const Number number(value.text());
  const std::int64_t most_fraction = holds.kind == Primitive::Integer ? 0 : holds.precision > 0 ? holds.scale : 37;
  const bool fits = range_of(holds).contains(number) && number.fraction_digits() <= most_fraction &&
                    (holds.bits != 32 || number.integer_digits() <= 38);
  return fits ? number_literal(value, dialect) : std::nullopt;
}

Literal bytes_literal(const Value& value, const ColumnType& type, const Dialect& dialect) {
  const std::optional<std::string> bytes = from_base64(value.text());
  if (!bytes || std::ssize(*bytes) > type.length.value_or(INT64_MAX)) return std::nullopt;
  std::string hex;
  for (const char byte : *bytes)
    hex += spell(dialect.literals.byte, fmt::format("{:02x}", static_cast<unsigned char>(byte)));
  return spell(hex.empty() ? dialect.literals.no_bytes : dialect.literals.bytes, hex);
}

// An instant in a column with no zone is written in UTC.
Literal moment_text(const std::string& text, const Scalar& holds, const Dialect& dialect) {
  std::optional<Moment> moment = holds.kind == Primitive::Time ? parse_time(text) : parse_date(text);
  if (!moment && holds.kind == Primitive::Timestamp) moment = parse_timestamp(text);
  std::optional<std::string> date = moment ? date_text(*moment) : std::nullopt;
  if (!date || (holds.zoned && !moment->has_offset)) return std::nullopt;
  if (holds.kind == Primitive::Date) return date;
  if (Number(fmt::format("{}e-9", moment->nanoseconds)).fraction_digits() > holds.scale) return std::nullopt;
  return fmt::format("{}{}{}", holds.kind == Primitive::Time ? "" : *date + " ", time_text(*moment),
                     holds.zoned ? dialect.literals.utc : "");
}

}  // namespace

Literal number_literal(const Value& value, const Dialect& dialect) {
  if (!value.is_number()) return std::nullopt;
  const Number number(value.text());
  Literal plain = number.plain();
  if (!plain || number.integer_digits() + number.fraction_digits() > dialect.limits.digits) return std::nullopt;
  return number.is_integer() && !parse_integer(*plain) ? spell(dialect.literals.wide_integer, *plain) : plain;
}

Literal value_literal(const Value& value, const ColumnType& type, const Dialect& dialect) {
  if (type.kind == ColumnType::Kind::Json) {
    const std::string json = compact_json(value);
    const bool fits = type.name == dialect.types.json || value.is_object();
    return dialect.literals.has_json && fits && json.find("\\u0000") == std::string::npos ? dialect.literals.text(json)
                                                                                          : std::nullopt;
  }
  if (type.holds.is_numeric()) return fitting_number(value, type.holds, dialect);
  if (type.holds.kind == Primitive::Boolean) {
    if (!value.is_boolean()) return std::nullopt;
    return std::string(dialect.literals.truths[value.is_true() ? 1 : 0]);
  }
  if (!value.is_string()) return std::nullopt;
  switch (type.holds.kind) {
    case Primitive::Bytes: return bytes_literal(value, type, dialect);
    case Primitive::Uuid: return is_uuid(value.text()) ? dialect.literals.text(value.text()) : std::nullopt;
    case Primitive::Duration: return std::nullopt;
    case Primitive::String: {
      const auto length = static_cast<std::int64_t>(count_characters(value.text()));
      return length <= type.length.value_or(INT64_MAX) ? dialect.literals.text(value.text()) : std::nullopt;
    }
    default: {
      const Literal moment = moment_text(value.text(), type.holds, dialect);
      return moment ? spell(dialect.literals.moment, *moment, type.name) : Literal();
    }
  }
}

Literal default_literal(const Value& value, const Column& column, const Layout& layout) {
  using Kind = ColumnType::Kind;
  const Dialect& dialect = layout.dialect;
  const bool is_list = column.type.kind == Kind::Nested && column.shape->is(Shape::Kind::List);
  const Column& held = is_list && !column.members.empty() ? column.members.front() : column;
  const ColumnType& type = held.type;
  const Type* taxonomy = layout.schema.taxonomy_of(value_shape(*held.shape, type));
  const auto literal_of = [&](const Value& one) -> Literal {
    const bool is_listed = taxonomy == nullptr || std::any_of(taxonomy->terms.begin(), taxonomy->terms.end(),
                                                              [&](const Term& term) { return one.is_text(term.name); });
    return is_listed ? value_literal(one, type, dialect) : std::nullopt;
  };
  if (is_list && dialect.literals.list.empty()) return std::nullopt;
  if (is_list && value.is_array() && value.items().empty()) return spell(dialect.literals.list, "");
  if (type.kind == Kind::Null || type.kind == Kind::Native || type.kind == Kind::Nested) return std::nullopt;
  if (!type.is_array && !is_list) {
    const Literal literal = literal_of(value);
    return literal && type.is_large && dialect.has(Syntax::BracketedDefaults) ? "(" + *literal + ")" : literal;
  }
  std::vector<std::string> items;
  for (const Value& item : value.items()) {
    const Literal literal = item.is_null() && (!is_list || held.takes_null) ? "NULL" : literal_of(item);
    if (!literal) return std::nullopt;
    items.push_back(*literal);
  }
  if (!value.is_array()) return std::nullopt;
  if (is_list) return spell(dialect.literals.list, join(items, ", "));
  return items.empty() ? "'{}'" : fmt::format("ARRAY[{}]::{}", join(items, ", "), type.name);
}

}  // namespace coremodels::sql
