#include "formats/protobuf/defaults.hpp"

#include <fmt/core.h>

#include "core/text/base64.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "formats/protobuf/lexer.hpp"
#include "formats/protobuf/reserved.hpp"
#include "formats/protobuf/types.hpp"

namespace coremodels::protobuf {
namespace {

// As JSON spells it. An integer may be hex or octal.
std::optional<std::string> number_of(std::string_view literal) {
  const std::string sign = literal.starts_with('-') ? "-" : "";
  const std::string digits = lower_case(literal.substr(sign.size()));
  const bool is_hex = digits.starts_with("0x");
  const auto whole = parse_integer<std::uint64_t>(digits.substr(is_hex ? 2 : 0), is_hex                    ? 16
                                                                                 : digits.starts_with('0') ? 8
                                                                                                           : 10);
  return whole ? (whole == 0 ? "" : sign) + std::to_string(*whole) : json_number(literal);
}

const Term* term_named(const Type& values, const std::string& name) {
  return find_where(values.terms, [&](const Term& term) { return term.name == name; });
}

// Null for a value that JSON cannot hold, and none for one that the field cannot.
std::optional<Value> value_of(const Schema& schema, const Shape& shape, const std::string& tokens) {
  if (const Type* values = schema.taxonomy_of(shape))
    return term_named(*values, tokens) != nullptr ? std::optional<Value>(tokens) : std::nullopt;
  if (!shape.is(Shape::Kind::Scalar))
    return shape.is_container() || schema.record_of(shape) != nullptr ? std::nullopt : std::optional(Value());
  if (shape.is(Primitive::Boolean))
    return is_one_of(tokens, {"true", "false"}) ? std::optional<Value>(tokens == "true") : std::nullopt;
  if (!shape.scalar.is_numeric()) {
    const std::string text = text_of_constant(tokens);
    if (text == tokens) return std::nullopt;
    return shape.is(Primitive::Bytes) ? Value(to_base64(text)) : is_utf8(text) ? Value(text) : Value();
  }
  if (shape.is(Primitive::Float) && is_one_of(tokens, {"inf", "-inf", "nan", "-nan"})) return Value();
  const std::optional<std::string> number = number_of(tokens);
  const bool fits = number && (shape.is(Primitive::Float) ||
                               (Number(*number).is_integer() && range_of(shape.scalar).contains(Number(*number))));
  return fits ? std::optional(Value::number(*number)) : std::nullopt;
}

}  // namespace

void read_default(const Schema& schema, Element& field) {
  Fact* option = find_where(
      field.facts, [](const Fact& fact) { return fact.feature == Feature::NativeNote && fact.key == kDefault; });
  if (option == nullptr) return;
  const Span where = option->where;
  std::optional<Value> value = value_of(schema, field.shape, option->value.text());
  if (!value) {
    throw InputError(where, fmt::format("The default {} is no {}.", abbreviate(option->value.text(), 40),
                                        schema.describe(field.shape)));
  }
  if (value->is_null()) return;
  option->feature = Feature::Spelling;
  field.facts.emplace_back(Feature::Default, std::move(*value), where);
}

std::string effective_default(const Facts& facts, const std::string& type, const Type* values) {
  const Fact* option = find(facts, Feature::Spelling, kDefault);
  if (option == nullptr) option = find(facts, Feature::NativeNote, kDefault);
  std::string text = option != nullptr ? option->value.text() : "";
  if (values != nullptr && !values->terms.empty()) {
    const Term* term = term_named(*values, text);
    text = std::to_string(number_in((term != nullptr ? *term : values->terms.front()).facts).value_or(0));
  }
  if (const std::string bytes = text_of_constant(text); bytes != text)
    return bytes.empty() ? "" : is_utf8(bytes) ? string_literal(bytes) : to_base64(bytes);
  if (type == "bool") return text == "true" ? "1" : "";
  if (const std::optional<std::string> number = number_of(text)) {
    text = *number;
    if (type == "float") text = fmt::format("{}", std::strtof(text.c_str(), nullptr));
    if (type == "double") text = fmt::format("{}", std::strtod(text.c_str(), nullptr));
    if (json_number(text)) text = Number(text).canonical();
  }
  return text == "0" ? "" : text;
}

}  // namespace coremodels::protobuf
