#include "formats/sql/read/values.hpp"

#include "core/text/base64.hpp"
#include "core/text/calendar.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "formats/sql/native.hpp"
#include "formats/sql/read/statements.hpp"

namespace coremodels::sql {
namespace {

using Constant = std::optional<Value>;

Constant json_of(std::string_view text) {
  try {
    return parse_stored_json(text);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

// The digits of b'101' or 0b101, if `mark` is `b`.
std::optional<std::string_view> digits_after(char mark, std::string_view text) {
  if (text.size() > 2 && text[0] == mark && text[1] == '\'') return text.substr(2, text.size() - 3);
  return text.size() > 2 && text[0] == '0' && text[1] == mark ? std::optional(text.substr(2)) : std::nullopt;
}

Constant number_of_bits(std::string_view text) {
  const std::optional<std::string_view> bits = digits_after('b', text);
  const auto number = parse_integer<std::uint64_t>(bits.value_or(digits_after('x', text).value_or("")), bits ? 2 : 16);
  return number ? Constant(*number) : std::nullopt;
}

Constant number_of(const Expression& constant, const Scalar& scalar) {
  if (constant.is(Expression::Kind::Bits))
    return scalar.kind == Primitive::Integer ? number_of_bits(constant.text) : std::nullopt;
  if (constant.is(Expression::Kind::Boolean)) return Value(constant.text == "true" ? 1 : 0);
  Constant number = constant.is(Expression::Kind::Number) ? Value::number(constant.text) : json_of(constant.text);
  if (!number || !number->is_number()) return std::nullopt;
  if (scalar.kind != Primitive::Integer) return number;
  const Number exact(number->text());
  const std::optional<std::string> plain = exact.is_integer() ? exact.plain() : std::nullopt;
  return plain ? Constant(Value::number(*plain)) : std::nullopt;
}

Constant boolean_of(const Expression& constant) {
  const Constant bits = constant.is(Expression::Kind::Bits) ? number_of_bits(constant.text) : std::nullopt;
  const std::string text = bits ? bits->text() : lower_case(constant.text);
  if (is_one_of(text, {"true", "t", "yes", "y", "on", "1"})) return Value(true);
  return is_one_of(text, {"false", "f", "no", "n", "off", "0"}) ? Constant(false) : std::nullopt;
}

bool decodes_hex(const Expression& call) {
  const bool names_hex = call.is_call({"to_binary", "decode"}, 2) && lower_case(bare(call.parts.back()).text) == "hex";
  return (names_hex || call.is_call({"unhex", "from_hex"}, 1)) && call.parts.front().is(Expression::Kind::Text);
}

Constant bytes_of(const Expression& constant) {
  std::string_view hex = constant.text;
  if (constant.is(Expression::Kind::Text) && hex.find('\\') == std::string_view::npos) return Value(to_base64(hex));
  if (hex == "b''") return Value("");
  const bool is_quoted = hex.starts_with("x'") || hex.starts_with("b'\\x");
  if (!is_quoted && !is_one_of(hex.substr(0, 2), {"\\x", "0x"})) return std::nullopt;
  // Each byte may have a mark of its own.
  const std::string digits = replace_all(hex.substr(2, hex.size() - (is_quoted ? 3 : 2)), "\\x", "");
  hex = digits;
  if (hex.size() % 2 != 0 || !std::all_of(hex.begin(), hex.end(), is_hex_digit)) return std::nullopt;
  std::string bytes;
  for (std::size_t at = 0; at < hex.size(); at += 2)
    bytes += static_cast<char>(parse_integer(hex.substr(at, 2), 16).value());
  return Value(to_base64(bytes));
}

// An instant that states no offset depends on the session's time zone, so it is no constant.
Constant moment_of(std::string text, const Scalar& scalar) {
  constexpr std::size_t kDate = std::string_view("2000-01-01").size();
  if (scalar.kind == Primitive::Date) return parse_date(text) ? Constant(text) : std::nullopt;
  const bool is_time = scalar.kind == Primitive::Time;
  if (!is_time && text.size() == kDate) text += " 00:00:00";
  const std::size_t seconds = (is_time ? 0 : kDate + 1) + std::string_view("10:00").size();
  if (text.size() == seconds || (text.size() > seconds && text[seconds] != ':')) text.insert(seconds, ":00");
  if (text.size() > kDate && (text[text.size() - 3] == '+' || text[text.size() - 3] == '-')) text += ":00";
  const std::optional<Moment> moment = is_time ? parse_time(text) : parse_timestamp(text);
  if (!moment || moment->has_offset != scalar.zoned) return std::nullopt;
  if (!is_time) text[kDate] = 'T';
  return text;
}

Constant scalar_of(const Expression& constant, const Scalar& scalar) {
  if (scalar.is_numeric()) return number_of(constant, scalar);
  switch (scalar.kind) {
    case Primitive::Boolean: return boolean_of(constant);
    case Primitive::Bytes: return bytes_of(constant);
    case Primitive::String:
    case Primitive::Uuid: return constant.is(Expression::Kind::Bits) ? std::nullopt : Constant(constant.text);
    case Primitive::Duration: return std::nullopt;
    default: return moment_of(constant.text, scalar);
  }
}

// The items of '{a,"b c"}', or of MySQL's 'a,b'.
std::optional<std::vector<Expression>> items_in(std::string_view text) {
  if (text.starts_with('{') && text.ends_with('}')) text = text.substr(1, text.size() - 2);
  if (text.find_first_of("{\\") != std::string_view::npos) return std::nullopt;
  std::vector<Expression> items;
  while (!(text = trim(text)).empty()) {
    const bool is_quoted = text[0] == '"';
    const std::size_t end = is_quoted ? text.find('"', 1) : std::min(text.find(','), text.size());
    if (end == std::string_view::npos) return std::nullopt;
    const std::string_view item = is_quoted ? text.substr(1, end - 1) : trim(text.substr(0, end));
    items.push_back({!is_quoted && upper_case(item) == "NULL" ? Expression::Kind::Null : Expression::Kind::Text,
                     std::string(item)});
    text.remove_prefix(std::min(text.find(',', end), text.size() - 1) + 1);
  }
  return items;
}

Constant list_of(const Expression& constant, const Shape& item, const Schema& schema) {
  if (base_of(item, schema).is_container()) return std::nullopt;
  const bool is_built = constant.is(Expression::Kind::Call) && is_one_of(constant.text, {"array", "list_value"});
  const auto items = is_built                              ? constant.parts
                     : constant.is(Expression::Kind::Text) ? items_in(constant.text)
                                                           : std::nullopt;
  if (!items) return std::nullopt;
  Value list = Value::array();
  for (const Expression& one : *items) {
    Constant value = value_of(one, item, schema);
    if (!value) return std::nullopt;
    list.push(std::move(*value));
  }
  return list;
}

bool is_text_cast(const Expression& expression) {
  return expression.is(Expression::Kind::Cast) && lower_case(expression.text) == "text";
}

bool is_named(const Expression& expression, std::initializer_list<std::string_view> names) {
  return (expression.is(Expression::Kind::Name) || expression.is(Expression::Kind::Call)) &&
         is_one_of(lower_case(expression.text), names);
}

bool is_now(const Expression& expression) {
  const Expression& inner = bare(expression);
  return is_named(inner, {"current_timestamp", "now", "localtimestamp", "transaction_timestamp", "statement_timestamp",
                          "clock_timestamp", "getdate", "sysdatetime", "sysdatetimeoffset", "now64", "current_datetime",
                          "get_current_timestamp"}) ||
         (inner.is(Expression::Kind::Text) && inner.text == "now");
}

bool is_utc_now(const Expression& expression) {
  const auto is_utc = [](const Expression& zone) { return lower_case(bare(zone).text) == "utc"; };
  const std::vector<Expression>& parts = expression.parts;
  return is_named(expression, {"getutcdate", "sysutcdatetime", "utc_timestamp"}) ||
         (expression.is_operator("at time zone", 2) && is_now(parts[0]) && is_utc(parts[1])) ||
         (expression.is_call({"timezone"}, 2) && is_utc(parts[0]) && is_now(parts[1]));
}

}  // namespace

const Shape& base_of(const Shape& shape, const Schema& schema) {
  const Shape* base = &shape;
  while (const Type* domain = schema.target_of(*base, Type::Kind::Alias)) base = &domain->aliased;
  return *base;
}

Constant value_of(const Expression& expression, const Shape& shape, const Schema& schema) {
  const Expression& constant = bare(expression);
  const Shape& base = base_of(shape, schema);
  if (constant.is(Expression::Kind::Null)) return Value();
  const bool is_text = constant.is(Expression::Kind::Text);
  if (has(base.facts, Feature::Unresolved)) return is_text ? Constant(constant.text) : std::nullopt;
  const bool is_json = base.is(Shape::Kind::Any) || (base.is_container() && base.item().is(Shape::Kind::Any));
  if (is_json && constant.is_call({"json_array", "jsonb_build_array"}, 0)) return Value::array();
  if (is_json && constant.is_call({"json_object", "jsonb_build_object"}, 0)) return Value::object();
  if (is_json) return is_text ? json_of(constant.text) : std::nullopt;
  if (base.is(Shape::Kind::List)) {
    return has(base.facts, Feature::NativeType) ? std::nullopt : list_of(constant, base.item(), schema);
  }
  if (const Type* taxonomy = schema.taxonomy_of(base)) {
    const auto is_it = [&](const Term& term) { return term.name == constant.text; };
    const bool is_listed = is_text && std::any_of(taxonomy->terms.begin(), taxonomy->terms.end(), is_it);
    return is_listed ? Constant(constant.text) : std::nullopt;
  }
  if (base.is(Primitive::Bytes) && decodes_hex(constant))
    return bytes_of({Expression::Kind::Bits, "0x" + constant.parts.front().text});
  // A string of bits is read as text.
  const bool is_bit_string =
      constant.is(Expression::Kind::Bits) && base.is(Primitive::String) && has(base.facts, Feature::NativeType);
  if (const auto bits = is_bit_string ? digits_after('b', constant.text) : std::nullopt) return Value(*bits);
  const bool is_constant = is_text || constant.is(Expression::Kind::Number) || constant.is(Expression::Kind::Boolean) ||
                           constant.is(Expression::Kind::Bits);
  return is_constant && base.is(Shape::Kind::Scalar) ? scalar_of(constant, base.scalar) : std::nullopt;
}

Constant value_of_text(const std::string& sql, const Shape& shape, const Schema& schema, const Dialect& dialect) {
  const Source source("", sql);
  try {
    const std::vector<Token> tokens = tokens_in(source, dialect, {});
    return value_of(parse_expression(tokens, {&dialect}), shape, schema);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::string_view meaning_of_default(const Expression& expression, const Shape& shape) {
  const Expression& inner = is_text_cast(expression) ? expression.parts.front() : expression;
  if (is_named(inner, {"gen_random_uuid", "uuid_generate_v4", "uuid_generate_v1", "uuid_generate_v1mc", "uuidv4",
                       "uuid", "newid", "newsequentialid", "generate_uuid", "generateuuidv4", "uuid_string"})) {
    return native::kNewUuid;
  }
  const bool is_today = is_named(inner, {"current_date", "curdate", "today"});
  if (shape.is(Primitive::Date)) return is_today || is_now(inner) ? native::kToday : "";
  if (!shape.is(Primitive::Timestamp)) return "";
  if (is_today || (inner.is(Expression::Kind::Cast) && lower_case(inner.text) == "date" && is_now(inner)))
    return native::kToday;
  return is_now(inner) ? native::kNow : is_utc_now(inner) ? native::kUtcNow : "";
}

}  // namespace coremodels::sql
