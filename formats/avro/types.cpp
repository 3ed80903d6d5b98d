#include "formats/avro/types.hpp"

#include <array>

#include "core/model/wide_integers.hpp"
#include "core/text/strings.hpp"

namespace coremodels::avro {
namespace {

constexpr Scalar instant(int scale) { return Scalar::temporal(Primitive::Timestamp, true, scale); }
constexpr Scalar local(Primitive kind, int scale) { return Scalar::temporal(kind, false, scale); }

constexpr auto kScalars = std::to_array<AvroScalar>({
    {"string", "", {Primitive::String}},
    {"boolean", "", {Primitive::Boolean}},
    {"bytes", "", {Primitive::Bytes}},
    {"int", "", Scalar::integer(32)},
    {"long", "", Scalar::integer(64)},
    {"float", "", Scalar::floating(32)},
    {"double", "", Scalar::floating(64)},
    {"bytes", "big-decimal", {Primitive::Decimal}},
    {"string", "uuid", {Primitive::Uuid}},
    {"int", "date", {Primitive::Date}},
    {"int", "time-millis", local(Primitive::Time, 3)},
    {"long", "time-micros", local(Primitive::Time, 6)},
    {"long", "timestamp-millis", instant(3)},
    {"long", "timestamp-micros", instant(6)},
    {"long", "timestamp-nanos", instant(9)},
    {"long", "local-timestamp-millis", local(Primitive::Timestamp, 3)},
    {"long", "local-timestamp-micros", local(Primitive::Timestamp, 6)},
    {"long", "local-timestamp-nanos", local(Primitive::Timestamp, 9)},
    {"fixed", "duration", local(Primitive::Duration, 3)},
    {"record", "", local(Primitive::Duration, 9)},
});

Scalar nearest_integer(const Scalar& scalar, Style style) {
  if (style == Style::Exact && holds(Scalar::integer(32), scalar)) return Scalar::integer(32);
  const bool overflows_long = scalar.bits == 64 && scalar.is_unsigned;
  return style == Style::Exact && overflows_long ? Scalar::decimal(20, 0) : Scalar::integer(64);
}

Scalar nearest(const Scalar& scalar, Style style) {
  const bool in_millis = style == Style::Portable || (scalar.scale >= 0 && scalar.scale <= 3);
  switch (scalar.kind) {
    case Primitive::Integer: return nearest_integer(scalar, style);
    case Primitive::Float: return Scalar::floating(scalar.bits == 32 ? 32 : 64);
    case Primitive::Decimal: return scalar.precision == 0 && style == Style::Portable ? Scalar::floating(64) : scalar;
    case Primitive::Time: return local(Primitive::Time, in_millis ? 3 : 6);
    // Nanoseconds came with Avro 1.12, and in a long they end in the year 2262.
    case Primitive::Timestamp: return Scalar::temporal(Primitive::Timestamp, scalar.zoned, in_millis ? 3 : 6);
    case Primitive::Duration:
      return style == Style::Portable ? Scalar{} : local(Primitive::Duration, scalar.scale > 3 ? 9 : 3);
    default: return scalar;
  }
}

}  // namespace

bool is_primitive_name(std::string_view name) {
  return is_one_of(name, {"null", "boolean", "int", "long", "float", "double", "bytes", "string"});
}

const AvroScalar* find_scalar(std::string_view base, std::string_view logical) {
  return find_where(kScalars, [&](const AvroScalar& row) { return row.base == base && row.logical == logical; });
}

AvroScalar nearest_scalar(const Scalar& scalar, Style style) {
  const Scalar wanted = nearest(scalar, style);
  for (const AvroScalar& row : kScalars) {
    if (row.scalar == wanted) return row;
  }
  return {"bytes", "decimal", wanted};
}

std::string_view union_slot(const Shape& shape, Style style) {
  switch (shape.kind) {
    case Shape::Kind::List: return "array";
    case Shape::Kind::Map: return "map";
    case Shape::Kind::Never: return "null";
    case Shape::Kind::Any: return style == Style::Portable ? "string" : "any";
    case Shape::Kind::Scalar: return nearest_scalar(scalar_holding(shape), style).base;
    default: return "";
  }
}

std::optional<std::int64_t> fixed_size(const Shape& shape) {
  const Fact* size = find(shape.facts, Feature::Spelling, kFixedSize);
  return size != nullptr ? size->value.integer() : std::nullopt;
}

}  // namespace coremodels::avro
