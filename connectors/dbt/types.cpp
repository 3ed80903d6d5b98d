#include "connectors/dbt/types.hpp"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "connectors/dbt/dbt.hpp"
#include "core/compare/digests.hpp"
#include "core/text/json.hpp"
#include "core/text/number.hpp"
#include "core/text/strings.hpp"

namespace coremodels::dbt {
namespace {

constexpr const char* kTypeSource = "typeFrom";
constexpr std::array<std::string_view, 5> kTypeSourceNames{"", "query", "documentation", "catalog", "contract"};

// In lower case, with spaces only between words.
std::string one_spelling(std::string_view type) {
  std::string spelling;
  bool after_space = false;
  for (const char c : type) {
    if (after_space && is_word_character(c) && !spelling.empty() && is_word_character(spelling.back())) spelling += ' ';
    after_space = is_space(c);
    if (!after_space) spelling += to_lower(c);
  }
  return spelling;
}

Value value_for(const Shape& shape, const Value& value) {
  std::string text = value.is_string() ? value.text() : compact_json(value);
  if (shape.is(Shape::Kind::Any)) return value;
  if (shape.is(Primitive::Boolean) && is_one_of(lower_case(text), {"true", "false"})) return lower_case(text) == "true";
  const std::optional<std::string> number = shape.scalar.is_numeric() ? json_number(text) : std::nullopt;
  return number ? Value::number(*number) : Value(std::move(text));
}

}  // namespace

TypeSource type_source_of(const Value& metadata) {
  const auto* found = std::find(kTypeSourceNames.begin(), kTypeSourceNames.end(), metadata[kTypeSource].text());
  return found != kTypeSourceNames.end() ? static_cast<TypeSource>(found - kTypeSourceNames.begin()) : TypeSource::None;
}

void set_type_source(Value& metadata, TypeSource source) {
  metadata.slot(kTypeSource) = kTypeSourceNames.at(static_cast<std::size_t>(source));
}

const char* key_of(TypeSource source) {
  return source == TypeSource::Catalog ? kCatalogType : source == TypeSource::Query ? kQueryType : kDeclaredType;
}

const std::string& type_from(const Value& metadata, TypeSource source) { return metadata[key_of(source)].text(); }

Shape shape_named(std::string_view type_name, const sql::Dialect& dialect, Span where) {
  const std::string type = one_spelling(type_name);
  std::optional<Shape> known = type.empty() ? std::nullopt : sql::shape_of(type, where, dialect);
  Shape shape = known ? std::move(*known) : Shape::any(where);
  if (!known && !type.empty()) shape.facts.emplace_back(Feature::Unresolved, type, where);
  sql::settle_defaults(shape, dialect);
  shape.nullable = false;  // a null is an absent value
  return shape;
}

Shape shape_from(const Value& metadata, TypeSource source, const sql::Dialect& dialect, Span where) {
  const std::string& type = type_from(metadata, source);
  // Snowflake's catalog says NUMBER whatever the scale, and documentation is often made from it.
  const bool is_any_number = source != TypeSource::Contract && lower_case(type) == "number";
  return shape_named(type, is_any_number ? sql::kStandard : dialect, where);
}

void retype(Element& column, Shape shape) {
  const Value* values = metadata_of(column.facts).find(kAcceptedValues);
  if (values != nullptr && column.shape.is(Shape::Kind::Reference) && shape.is(Primitive::String)) {
    column.shape.facts = std::move(shape.facts);
    return;
  }
  if (values != nullptr) shape.facts.emplace_back(Feature::AllowedValues, values_for(shape, *values), column.where);
  column.shape = std::move(shape);
}

bool are_same(const Shape& one, const Shape& other) {
  static const Digests kPlain{Schema()};
  return kPlain.of(one) == kPlain.of(other);
}

bool are_of_one_kind(const Shape& one, const Shape& other) {
  if (one.is(Shape::Kind::Any) || other.is(Shape::Kind::Any)) return true;
  if (one.kind != other.kind) return false;
  return one.scalar.kind == other.scalar.kind || (one.scalar.is_numeric() && other.scalar.is_numeric());
}

Value values_for(const Shape& shape, const Value& values) {
  Value held = Value::array();
  std::unordered_set<std::string> seen;
  for (const Value& value : values.items()) {
    Value one = value_for(shape, value);
    if (seen.insert(canonical_json(one)).second) held.push(std::move(one));
  }
  return held;
}

}  // namespace coremodels::dbt
