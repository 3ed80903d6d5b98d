#include "formats/linkml/values.hpp"

#include <fmt/core.h>

#include "core/model/regex.hpp"
#include "core/text/calendar.hpp"
#include "core/text/strings.hpp"

namespace coremodels::linkml {
namespace {

constexpr std::string_view kAnyCharacters = "^[\\s\\S]{";

bool has_term(const Type& taxonomy, const std::string& name) {
  return std::ranges::any_of(taxonomy.terms, [&](const Term& term) { return term.name == name; });
}

std::optional<std::string> number_call(const Scalar& scalar, const Value& value) {
  const std::optional<std::string> digits = value.is_number() ? Number(value.text()).plain() : std::nullopt;
  if (!digits) return std::nullopt;
  const bool is_whole = scalar.kind == Primitive::Integer || (scalar.precision > 0 && scalar.scale == 0);
  if (is_whole && !Number(*digits).is_integer()) return std::nullopt;
  return fmt::format("{}({})", is_whole ? "int" : "float", *digits);
}

std::optional<std::string> text_call(const Shape& shape, const std::string& text) {
  if (shape.is(Primitive::Date) && parse_date(text)) return fmt::format("date({})", text);
  if (shape.is(Primitive::Time) && parse_time(text)) return fmt::format("time({})", text);
  if (shape.is(Primitive::Timestamp) && parse_timestamp(text)) return fmt::format("datetime({})", text);
  const bool is_temporal = shape.is(Primitive::Date) || shape.is(Primitive::Time) || shape.is(Primitive::Timestamp);
  return is_temporal ? std::nullopt : std::optional(fmt::format("string({})", text));
}

}  // namespace

std::optional<Value> number_of(const Value& value) {
  if (value.is_number()) return value;
  std::optional<std::string> text = json_number(replace_all(value.text(), "_", ""));
  return value.is_string() && text ? std::optional(Value::number(std::move(*text))) : std::nullopt;
}

std::size_t weight_of(const Value& value) {
  constexpr std::size_t kBytesPerNode = 256;
  std::size_t weight = 1 + value.text().size() / kBytesPerNode;
  for (const Value& item : value.items()) weight += weight_of(item);
  for (const Member& member : value.members()) weight += member.key.size() / kBytesPerNode + weight_of(member.value);
  return weight;
}

std::optional<Value> typed_value(const Schema& schema, const Shape& shape, const Value& text) {
  const Shape& plain = schema.resolved(shape);
  if (plain.is(Primitive::Boolean)) {
    if (text.is_boolean()) return text;
    const std::string word = lower_case(text.text());
    return is_one_of(word, {"true", "false"}) ? std::optional(Value(word == "true")) : std::nullopt;
  }
  if (plain.is(Shape::Kind::Scalar) && plain.scalar.is_numeric()) return number_of(text);
  return schema.is_plain(plain) && text.is_number() ? Value(text.text()) : text;
}

std::optional<Value> default_of(const Schema& schema, const Shape& shape, const Value& ifabsent) {
  const Shape& plain = schema.resolved(shape);
  const std::string& text = ifabsent.text();
  const std::size_t open = text.find('(');
  const bool is_call = open != std::string::npos && text.ends_with(')');
  const Value argument = is_call ? Value(text.substr(open + 1, text.size() - open - 2)) : ifabsent;
  if (const Type* taxonomy = schema.taxonomy_of(plain)) {
    if (has_term(*taxonomy, text)) return Value(text);
    return has_term(*taxonomy, argument.text()) ? std::optional(argument) : std::nullopt;
  }
  const bool needs_no_call = plain.is(Primitive::Boolean) || plain.scalar.is_numeric();
  if (!plain.is(Shape::Kind::Scalar) || !(is_call || needs_no_call)) return std::nullopt;
  return typed_value(schema, plain, argument);
}

std::optional<std::string> ifabsent_for(const Schema& schema, const Shape& shape, const Value& value,
                                        std::string_view enum_name) {
  const Shape& plain = schema.resolved(shape);
  const bool is_line = value.is_string() && std::ranges::none_of(value.text(), is_control);
  if (const Type* taxonomy = schema.taxonomy_of(plain)) {
    const bool is_term = is_line && !value.text().empty() && has_term(*taxonomy, value.text());
    return is_term ? std::optional(fmt::format("{}({})", enum_name, value.text())) : std::nullopt;
  }
  if (!plain.is(Shape::Kind::Scalar)) return std::nullopt;
  if (plain.is(Primitive::Boolean)) {
    return value.is_boolean() ? std::optional<std::string>(value.is_true() ? "True" : "False") : std::nullopt;
  }
  if (plain.scalar.is_numeric()) return number_call(plain.scalar, value);
  return is_line ? text_call(plain, value.text()) : std::nullopt;
}

std::string ecma_pattern(std::string_view python) {
  std::string ecma;
  for (const regex::Token& token : regex::scan(python))
    ecma += token.text == "(?P<" ? "(?<" : token.text == "\\A" ? "^" : token.text == "\\Z" ? "$" : token.text;
  return ecma;
}

std::optional<std::string> python_pattern(std::string_view ecma) {
  std::string python;
  for (const regex::Token& token : regex::scan(ecma)) {
    if (is_among(token.escaped(), "pPck") || token.text.starts_with("\\u{")) return std::nullopt;
    python += token.is(regex::Token::Kind::NamedGroup) ? "(?P" + std::string(token.text.substr(2)) : token.text;
  }
  return python;
}

std::optional<std::string> pattern_for(const Lengths& lengths) {
  constexpr std::int64_t kMostRepeats = UINT32_MAX - 1;  // Python's limit
  const std::int64_t greatest = lengths.greatest.value_or(lengths.least);
  if (greatest > kMostRepeats || greatest < lengths.least) return std::nullopt;
  return fmt::format("{}{},{}}}$", kAnyCharacters, lengths.least, lengths.greatest ? std::to_string(greatest) : "");
}

std::optional<Lengths> lengths_of(std::string_view pattern) {
  if (!pattern.starts_with(kAnyCharacters)) return std::nullopt;
  const regex::Token count = regex::scan(pattern.substr(kAnyCharacters.size() - 1)).front();
  const Lengths lengths{count.least, count.most};
  return pattern_for(lengths) == pattern ? std::optional(lengths) : std::nullopt;
}

Value choice_branches(const std::vector<std::string>& slots, bool required) {
  Value branches = Value::array();
  Value none;
  for (const std::string& slot : slots) {
    const Value present = Value::object({{slot, Value::object({{"required", true}})}});
    branches.push(Value::object({{"slot_conditions", present}}));
    none.add(slot, Value::object({{"value_presence", "ABSENT"}}));
  }
  if (!required) branches.push(Value::object({{"slot_conditions", std::move(none)}}));
  return branches;
}

}  // namespace coremodels::linkml
