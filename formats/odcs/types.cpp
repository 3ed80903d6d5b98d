#include "formats/odcs/types.hpp"

#include <fmt/core.h>

#include <array>
#include <span>

#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "formats/jsonschema/vocabulary.hpp"

namespace coremodels::odcs {
namespace {

constexpr std::string_view kSpelling = "logicalType";
constexpr std::size_t kPlaceOfDialect = 6;  // in that fact

struct NamedScalar {
  std::string_view name;
  Scalar scalar;
};

// With no zone stated, ODCS takes a timestamp to be in UTC.
constexpr auto kLogicalTypes = std::to_array<NamedScalar>({
    {"string", {Primitive::String}},
    {"boolean", {Primitive::Boolean}},
    {"integer", Scalar::integer(0)},
    {"number", Scalar::floating(0)},
    {"date", {Primitive::Date}},
    {"time", Scalar::temporal(Primitive::Time, false)},
    {"timestamp", Scalar::temporal(Primitive::Timestamp, true)},
});

// Narrowest first.
constexpr auto kNumberFormats = std::to_array<NamedScalar>({
    {"u8", Scalar::integer(8, true)},
    {"i8", Scalar::integer(8)},
    {"u16", Scalar::integer(16, true)},
    {"i16", Scalar::integer(16)},
    {"u32", Scalar::integer(32, true)},
    {"i32", Scalar::integer(32)},
    {"u64", Scalar::integer(64, true)},
    {"i64", Scalar::integer(64)},
    {"f32", Scalar::floating(32)},
    {"f64", Scalar::floating(64)},
});

std::optional<Scalar> scalar_named(std::span<const NamedScalar> table, std::string_view name) {
  for (const NamedScalar& row : table) {
    if (row.name == name) return row.scalar;
  }
  return std::nullopt;
}

std::optional<Scalar> scalar_of_format(const std::string& logical, const std::string& format) {
  if (format.empty()) return std::nullopt;
  if (logical == "string") return jsonschema::scalar_for(logical, format == "binary" ? "byte" : format);
  return is_one_of(logical, {"integer", "number"}) ? scalar_named(kNumberFormats, format) : std::nullopt;
}

std::optional<Shape> logical_shape(const TypeKeys& keys, Span where) {
  if (const auto scalar = scalar_named(kLogicalTypes, keys.logical)) return Shape::of(*scalar, where);
  if (is_one_of(keys.logical, {"object", "map"})) return Shape::map(Shape::any(where), where);
  if (keys.logical == "array") return Shape::list(Shape::any(where), where);
  if (keys.logical == "vector") return Shape::list(Shape::of(Scalar::floating(0), where), where);
  return sql::shape_of(keys.logical, where, *keys.dialect);  // files in the wild say `int` and `varchar`
}

std::optional<Shape> physical_shape(const TypeKeys& keys, Span where) {
  // Some catalogues write a length as `varchar[15]`.
  const bool has_length = keys.logical == "string" && keys.physical.ends_with(']') && !keys.physical.ends_with("[]");
  const std::string name = has_length ? replace_all(replace_all(keys.physical, "[", "("), "]", ")") : keys.physical;
  return sql::shape_of(name, where, *keys.dialect);
}

bool refines(const Shape& physical, const Shape& logical) {
  if (physical.kind != logical.kind || !logical.is(Shape::Kind::Scalar)) return physical.kind == logical.kind;
  const Scalar& scalar = physical.scalar;
  switch (logical.scalar.kind) {
    case Primitive::String: return !scalar.is_numeric() && scalar.kind != Primitive::Boolean;
    case Primitive::Float: return scalar.is_numeric();
    case Primitive::Integer: return scalar.kind == Primitive::Integer || (scalar.precision > 0 && scalar.scale == 0);
    // Before 3.1 `date` stood for all three.
    case Primitive::Date: return scalar.kind >= Primitive::Date && scalar.kind <= Primitive::Timestamp;
    default: return scalar.kind == logical.scalar.kind;
  }
}

// Whether the logical type says all that the physical one does, as for an array that is stored as JSON.
bool adds_nothing(const TypeKeys& keys, const std::optional<Shape>& physical) {
  const std::string name = lower_case(keys.physical);
  return name.empty() || name == keys.logical || name == "list" ||
         (physical &&
          (physical->is(Shape::Kind::Any) || (physical->is(Primitive::Decimal) && physical->scalar.precision == 0)));
}

Shape fallback(const TypeKeys& keys, Span where) {
  Shape shape = Shape::of({}, where);
  const std::string& name = keys.logical.empty() ? keys.physical : keys.logical;
  shape.facts.emplace_back(Feature::NativeType, name, where, std::string(kSpelling)).explanation =
      name.empty() ? "The property states no type, so it is read as a string."
                   : fmt::format("The type '{}' is not known, so it is read as a string.", abbreviate(name, 80));
  return shape;
}

Shape combined_shape(const TypeKeys& keys, Span where) {
  std::optional<Shape> logical = logical_shape(keys, where);
  std::optional<Shape> physical = physical_shape(keys, where);
  if (physical && (!logical || refines(*physical, *logical))) return std::move(*physical);
  if (!logical) return fallback(keys, where);
  if (!adds_nothing(keys, physical))
    logical->facts.emplace_back(Feature::NativeType, keys.physical, where, "physicalType");
  return std::move(*logical);
}

std::string_view logical_name_of(const Scalar& scalar) {
  const auto* found = find_where(kLogicalTypes, [&](const NamedScalar& row) { return row.scalar.kind == scalar.kind; });
  return found != nullptr ? found->name : jsonschema::type_name_of(scalar);
}

std::string_view format_of(const std::string& logical, const Scalar& scalar) {
  if (logical == "string") return jsonschema::format_of(scalar);
  for (const NamedScalar& row : kNumberFormats) {
    if (scalar.bits > 0 && row.scalar.kind == scalar.kind && holds(row.scalar, scalar)) return row.name;
  }
  return "";
}

}  // namespace

bool names_a_type(const std::string& logical, const std::string& format) {
  return scalar_of_format(logical, format).has_value();
}

Shape shape_of(const TypeKeys& keys, Span where) {
  Shape shape = combined_shape(keys, where);
  Scalar& scalar = shape.scalar;
  if (const std::optional<Scalar> named = scalar_of_format(keys.logical, keys.format)) scalar = *named;
  if (keys.timezone && (shape.is(Primitive::Time) || shape.is(Primitive::Timestamp))) scalar.zoned = *keys.timezone;
  if (keys.precision > 0) scalar = Scalar::decimal(keys.precision, keys.scale);
  return shape;
}

TypeKeys keys_for(const Shape& shape, const sql::Dialect& dialect) {
  TypeKeys keys{.logical = std::string(logical_name_of(shape.scalar)), .dialect = &dialect};
  keys.format = format_of(keys.logical, shape.scalar);
  if (is_one_of(keys.logical, {"time", "timestamp"})) keys.timezone = shape.scalar.zoned;
  keys.physical = sql::standard_name(shape);
  // No column type holds a number of any size, and none is made up.
  if (shape_of(keys, {}).scalar != shape.scalar && keys.format.empty()) keys.physical.clear();
  return keys;
}

void remember(const TypeKeys& keys, Shape& shape) {
  const Value timezone = keys.timezone ? Value(*keys.timezone) : Value();
  const auto row = std::find(sql::kDialects.begin(), sql::kDialects.end(), keys.dialect) - sql::kDialects.begin();
  Value parts = Value::array({keys.logical, keys.physical, keys.format, timezone, keys.precision, keys.scale, row});
  shape.facts.emplace_back(Feature::Spelling, std::move(parts), shape.where, std::string(kSpelling));
}

void read_again(Shape& stored, const Shape& fresh) {
  const Fact* was = find(stored.facts, Feature::Spelling, kSpelling);
  const Fact* now = find(fresh.facts, Feature::Spelling, kSpelling);
  const auto keys_in = [](const Fact& spelling) {
    std::vector<std::string> keys = collect(spelling.value.items(), &Value::text);
    keys.resize(kPlaceOfDialect);
    return keys;
  };
  if (stored.is(Shape::Kind::List) && fresh.is(Shape::Kind::List)) read_again(stored.item(), fresh.item());
  if (was == nullptr || now == nullptr || keys_in(*was) != keys_in(*now)) return;
  const std::vector<std::string> keys = keys_in(*now);
  const auto is_of_name = [](const Fact& fact) { return fact.feature == Feature::NativeType; };
  std::erase_if(stored.facts, is_of_name);
  std::copy_if(fresh.facts.begin(), fresh.facts.end(), std::back_inserter(stored.facts), is_of_name);
  if (!stored.is(Shape::Kind::Reference) && !fresh.is(Shape::Kind::Reference)) {
    if (stored.kind != fresh.kind || (stored.is_container() && !has(stored.item().facts, Feature::Spelling)))
      stored.members = fresh.members;
    stored.kind = fresh.kind;
    stored.scalar = fresh.scalar;
  }
  // The length in a name that the server takes no heed of, or that was not known to be one.
  const std::optional<Shape> named = sql::shape_of(keys[1], {});
  const Fact* length = named ? find(named->facts, Feature::MaxLength) : nullptr;
  if (length != nullptr && !has(fresh.facts, Feature::MaxLength)) {
    std::erase_if(stored.facts, [&](const Fact& fact) {
      return fact.feature == Feature::MaxLength && fact.value.text() == length->value.text();
    });
  } else if (!named && !has(stored.facts, Feature::MaxLength) && keys[1].ends_with(')')) {
    if (const Fact* known = find(fresh.facts, Feature::MaxLength)) stored.facts.push_back(*known);
  }
}

std::optional<TypeKeys> recall(const Schema& schema, const Shape& shape) {
  const Fact* spelling = find(shape.facts, Feature::Spelling, kSpelling);
  if (spelling == nullptr) return std::nullopt;
  const std::vector<Value>& parts = spelling->value.items();
  const auto number = [&](std::size_t at) { return static_cast<int>(parts[at].integer().value_or(0)); };
  TypeKeys keys{parts[0].text(), parts[1].text(), parts[2].text(), std::nullopt, number(4), number(5)};
  if (const auto row = static_cast<std::size_t>(number(kPlaceOfDialect)); row < sql::kDialects.size())
    keys.dialect = sql::kDialects[row];
  if (parts[3].is_boolean()) keys.timezone = parts[3].is_true();

  const Shape read = shape_of(keys, {});
  const bool has_structure = shape.is_container() || schema.record_of(shape) != nullptr;
  bool holds = read.kind == shape.kind && read.scalar == shape.scalar;
  if (shape.is(Shape::Kind::Reference)) holds = has_structure ? read.is(Shape::Kind::Map) : read.is(Primitive::String);
  const bool is_implied = has_structure ? keys.logical.empty() : keys.states_nothing() && shape.is(Shape::Kind::Any);
  return holds || is_implied ? std::optional(std::move(keys)) : std::nullopt;
}

}  // namespace coremodels::odcs
