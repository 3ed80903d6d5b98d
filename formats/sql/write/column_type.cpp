#include "formats/sql/write/column_type.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "core/model/bounds.hpp"
#include "core/model/wide_integers.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::sql {
namespace {

constexpr std::int64_t kPlainLength = 255;
constexpr std::string_view kUndeclared = "undeclared members";

}  // namespace

const Shape& value_shape(const Shape& shape, const ColumnType& type) { return type.is_array ? shape.item() : shape; }

void leave_undeclared(Shape& shape) {
  shape.facts.emplace_back(Feature::Spelling, Value(), shape.where, std::string(kUndeclared));
}

bool is_undeclared(const Shape& shape) { return find(shape.facts, Feature::Spelling, kUndeclared) != nullptr; }

std::pair<const Fact*, std::string> native_type_of(const Shape& shape, const Dialect& dialect) {
  for (const Fact& fact : shape.facts) {
    if (dialect.types.native == nullptr || (fact.feature != Feature::NativeType && fact.feature != Feature::Unresolved))
      continue;
    std::string name = dialect.types.native(replace_all(upper_case(fact.value.text()), " ", ""), shape);
    if (!name.empty()) return {&fact, std::move(name)};
  }
  return {};
}

ColumnType TypeChooser::named(std::string_view name, const Scalar& holds) const {
  return {.name = std::string(name), .holds = name == types_.text ? kText : holds};
}

ColumnType TypeChooser::choose(const Shape& shape, std::int64_t key_length) const {
  if (auto [fact, name] = native_type_of(shape, dialect_); fact != nullptr) {
    return {.kind = ColumnType::Kind::Native, .name = std::move(name), .holds = shape.scalar};
  }
  if (shape.is(Shape::Kind::Scalar)) return scalar_type(shape, key_length);
  if (const Type* taxonomy = schema_.taxonomy_of(shape)) return enum_type(*taxonomy, key_length);
  if (shape.is(Shape::Kind::Never)) {
    ColumnType type = text_type(std::nullopt, key_length);
    type.kind = ColumnType::Kind::Null;
    return type;
  }
  if (shape.is(Shape::Kind::List) && dialect_.has(Ability::Arrays) && !is_portable() &&
      (shape.item().is(Shape::Kind::Scalar) || schema_.taxonomy_of(shape.item()) != nullptr)) {
    ColumnType type = choose(shape.item(), kUnbounded);
    type.name += "[]";
    type.is_array = true;
    return type;
  }
  if (!declares_members(shape)) return json_type(shape);
  const char* kind = shape.is(Shape::Kind::List) ? "list" : shape.is(Shape::Kind::Map) ? "map" : "record";
  return {.kind = ColumnType::Kind::Nested, .name = kind, .is_large = true};
}

bool TypeChooser::declares_members(const Shape& shape) const {
  if (!dialect_.nests() || is_undeclared(shape)) return false;
  if (const Type* record = schema_.record_of(shape)) return !record->elements.empty();
  if (!shape.is_container()) return false;
  const bool is_list = shape.is(Shape::Kind::List);
  // It may have a type for just that.
  if (shape.item().is(Shape::Kind::Any) && (is_list ? types_.json_array : types_.json_object) != types_.json)
    return false;
  return is_list || !dialect_.nesting.map.empty();
}

ColumnType TypeChooser::json_type(const Shape& shape) const {
  const bool is_object = shape.is(Shape::Kind::Map) || schema_.record_of(shape) != nullptr;
  const std::string_view name = is_object                     ? types_.json_object
                                : shape.is(Shape::Kind::List) ? types_.json_array
                                                              : types_.json;
  return {.kind = ColumnType::Kind::Json, .name = std::string(name), .is_large = true};
}

ColumnType TypeChooser::scalar_type(const Shape& shape, std::int64_t key_length) const {
  constexpr std::int64_t kDurationLength = 64;
  const Scalar& scalar = shape.scalar;
  switch (scalar.kind) {
    case Primitive::String: return text_type(greatest_count(shape.facts, Feature::MaxLength), key_length);
    case Primitive::Bytes: return bytes_type(greatest_count(shape.facts, Feature::MaxLength), key_length);
    case Primitive::Boolean: return named(types_.boolean, scalar);
    case Primitive::Integer: {
      const bool may_widen = !is_portable() && types_.any_integer.holds.bits > 0 && !types_.decimal.empty();
      const Scalar wide = may_widen ? scalar_holding(shape) : scalar;
      return wide.kind == Primitive::Integer ? integer_type(wide) : fractional_type(wide);
    }
    case Primitive::Float:
    case Primitive::Decimal: return fractional_type(scalar);
    case Primitive::Uuid:
      if (is_portable() || types_.uuid.empty()) return text_type(kUuidLength, key_length);
      return named(types_.uuid, scalar);
    case Primitive::Duration:
      if (is_portable() || types_.duration.empty()) return text_type(kDurationLength, key_length);
      return named(types_.duration, Scalar::temporal(Primitive::Duration, false, limits_.seconds));
    default: return temporal_type(scalar);
  }
}

ColumnType TypeChooser::text_type(std::optional<std::int64_t> length, std::int64_t key_length) const {
  const bool needs_bound = key_length != kUnbounded;
  const std::int64_t longest = needs_bound ? key_length : limits_.varchar;
  if (needs_bound) length = std::min(length.value_or(kPlainLength), longest);
  if (!length && is_portable()) length = kPlainLength;
  if (!length || *length > longest || longest == 0) return {.name = std::string(types_.text), .is_large = true};
  length = std::max<std::int64_t>(*length, 1);
  return {.name = fmt::format("{}({})", types_.varchar, *length), .length = length};
}

ColumnType TypeChooser::bytes_type(std::optional<std::int64_t> length, std::int64_t key_length) const {
  if (types_.bytes == types_.text) return text_type(std::nullopt, key_length);
  if (key_length != kUnbounded) length = std::clamp<std::int64_t>(length.value_or(kPlainLength), 1, key_length);
  if (!length || *length < 1 || *length > limits_.varbinary) {
    return {.name = std::string(types_.bytes), .holds = kBytes, .is_large = true};
  }
  return {.name = fmt::format("{}({})", types_.varbinary, *length), .holds = kBytes, .length = length};
}

ColumnType TypeChooser::integer_type(const Scalar& scalar) const {
  if (is_portable() && !types_.integers.empty() && scalar.bits > 0 && scalar.bits <= 32)
    return named("INTEGER", Scalar::integer(32));
  for (const Types::Integer& row : types_.integers) {
    const bool is_wide_enough = scalar.bits > 0 && (row.holds.bits == 0 || row.holds.bits >= scalar.bits);
    if (is_portable() || !is_wide_enough) continue;
    if (row.holds == scalar || holds(row.holds, scalar)) return named(row.name, row.holds);
  }
  return named(types_.any_integer.name, types_.any_integer.holds);
}

ColumnType TypeChooser::fractional_type(const Scalar& scalar) const {
  if (types_.decimal.empty()) return named(types_.float64, Scalar::floating(64));
  if (types_.decimal_for != nullptr && scalar.kind == Primitive::Decimal) return types_.decimal_for(scalar);
  const auto decimal = [&](int precision, int scale) {
    return named(fmt::format("{}({},{})", types_.decimal, precision, scale), Scalar::decimal(precision, scale));
  };
  if (scalar.precision > 0 && scalar.precision <= limits_.digits && scalar.scale <= limits_.scale) {
    return decimal(scalar.precision, scalar.scale);
  }
  if (types_.usual_scale < 0 && (scalar.bits == 0 || is_portable())) return named(types_.decimal, {Primitive::Decimal});
  if (scalar.kind == Primitive::Decimal) {
    const int scale = scalar.precision > 0 ? scalar.scale : types_.usual_scale;
    return decimal(limits_.digits, std::min(scale, limits_.scale));
  }
  if (scalar.bits == 32 && !types_.float32.empty()) return named(types_.float32, scalar);
  return named(types_.float64, Scalar::floating(64));
}

ColumnType TypeChooser::temporal_type(const Scalar& scalar) const {
  constexpr int kUsualSeconds = 6;
  const bool is_time = scalar.kind == Primitive::Time;
  if (scalar.kind == Primitive::Date && !is_portable()) return named(types_.date, scalar);
  const std::string_view zoned_name = is_time ? types_.zoned_time : types_.zoned_timestamp;
  const std::string_view local_name = is_time ? types_.time : types_.timestamp;
  const bool zoned = (scalar.zoned && !is_portable() && !zoned_name.empty()) || zoned_name == local_name;
  std::string name(zoned ? zoned_name : local_name);
  const int implicit = types_.is_finest_unless_stated ? limits_.seconds : 0;
  const bool has_place = name.find("{}") != std::string::npos;
  const int wanted = scalar.scale != Scalar::kUnstated ? scalar.scale : has_place ? kUsualSeconds : limits_.seconds;
  const int scale = is_portable() || !types_.takes_seconds ? implicit : std::min(wanted, limits_.seconds);
  if (has_place) {
    name = spell(name, std::to_string(scale));
  } else if (scale != implicit && name != types_.text) {
    name += fmt::format("({})", scale);
  }
  return named(name, Scalar::temporal(is_time ? Primitive::Time : Primitive::Timestamp, zoned, scale));
}

ColumnType TypeChooser::enum_type(const Type& taxonomy, std::int64_t key_length) const {
  std::vector<std::string> literals;
  std::unordered_set<std::string> folded;
  std::int64_t longest = 1;
  std::size_t bytes = 0;
  bool is_plain = true;
  for (const Term& term : taxonomy.terms) {
    const auto length = static_cast<std::int64_t>(count_characters(term.name));
    longest = std::max(longest, length);
    bytes += term.name.size() + 8;
    const std::optional<std::string> literal = dialect_.literals.text(term.name);
    if (literal && length <= kPlainLength && !term.name.ends_with(' ')) literals.push_back(*literal);
    is_plain &=
        folded.insert(lower_case(term.name)).second && std::all_of(term.name.begin(), term.name.end(), is_ascii);
  }
  const bool fits = !dialect_.nests() || (!literals.empty() && bytes < limits_.statement / 2);
  if (!types_.enumeration.empty() && literals.size() == taxonomy.terms.size() && literals.size() <= limits_.labels &&
      fits) {
    const std::string_view spelling = is_portable() && is_plain ? types_.enumeration : types_.exact_enumeration;
    return {.kind = ColumnType::Kind::Enum, .name = spell(spelling, join(literals, ", "))};
  }
  const bool is_unbounded = limits_.key_length == kUnbounded && !is_portable();
  ColumnType type = text_type(is_unbounded ? std::nullopt : std::optional(std::max(longest, kPlainLength)), key_length);
  type.kind = ColumnType::Kind::EnumText;
  return type;
}

}  // namespace coremodels::sql
