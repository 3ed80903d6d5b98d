#include "formats/protobuf/types.hpp"
#include "core/model/wide_integers.hpp"

#include <fmt/core.h>

#include <array>

namespace coremodels::protobuf {
namespace {

constexpr auto kBuiltIns = std::to_array<BuiltIn>({
    {"string", {Primitive::String}},
    {"bool", {Primitive::Boolean}},
    {"bytes", {Primitive::Bytes}},
    {"float", Scalar::floating(32)},
    {"double", Scalar::floating(64)},
    {"int32", Scalar::integer(32)},
    {"int64", Scalar::integer(64)},
    {"uint32", Scalar::integer(32, true)},
    {"uint64", Scalar::integer(64, true)},
    {"sint32", Scalar::integer(32)},
    {"sint64", Scalar::integer(64)},
    {"sfixed32", Scalar::integer(32)},
    {"sfixed64", Scalar::integer(64)},
    {"fixed32", Scalar::integer(32, true)},
    {"fixed64", Scalar::integer(64, true)},
});

constexpr auto kWellKnown = std::to_array<WellKnown>({
    {"Timestamp", "timestamp"},
    {"Duration", "duration"},
    {"Struct", "struct"},
    {"Value", "struct"},
    {"ListValue", "struct"},
    {"NullValue", "struct"},
    {"Any", "any"},
    {"FieldMask", "field_mask"},
    {"Empty", "empty"},
    {"DoubleValue", "wrappers", "double"},
    {"FloatValue", "wrappers", "float"},
    {"Int64Value", "wrappers", "int64"},
    {"UInt64Value", "wrappers", "uint64"},
    {"Int32Value", "wrappers", "int32"},
    {"UInt32Value", "wrappers", "uint32"},
    {"BoolValue", "wrappers", "bool"},
    {"StringValue", "wrappers", "string"},
    {"BytesValue", "wrappers", "bytes"},
});

template <class Rows>
auto find_named(const Rows& rows, std::string_view name) {
  return find_where(rows, [&](const auto& row) { return row.name == name; });
}

}  // namespace

std::span<const BuiltIn> built_ins() { return kBuiltIns; }

const BuiltIn* find_built_in(std::string_view name) { return find_named(kBuiltIns, name); }

const BuiltIn& nearest_built_in(const Scalar& scalar) {
  Scalar wanted = scalar;
  if (scalar.kind == Primitive::Integer || scalar.kind == Primitive::Float) {
    wanted.bits = scalar.bits > 0 && scalar.bits <= 32 ? 32 : 64;
  }
  const auto* found = find_where(kBuiltIns, [&](const BuiltIn& row) { return row.scalar == wanted; });
  return found != nullptr ? *found : kBuiltIns.front();
}

const BuiltIn& built_in_for(const Shape& shape) {
  const Scalar wide = scalar_holding(shape);
  return nearest_built_in(wide.kind == shape.scalar.kind ? wide : shape.scalar);
}

std::span<const WellKnown> well_known_types() { return kWellKnown; }

const WellKnown* find_well_known(std::string_view name) { return find_named(kWellKnown, name); }

std::string import_path_of(const WellKnown& type) { return fmt::format("google/protobuf/{}.proto", type.file); }

std::optional<Shape> shape_of(const WellKnown& type, Span where) {
  constexpr int kNanoseconds = 9;
  const std::string_view name = type.name;
  if (name == "Empty") return std::nullopt;
  if (name == "Timestamp") return Shape::of(Scalar::temporal(Primitive::Timestamp, true, kNanoseconds), where);
  if (name == "Duration") return Shape::of(Scalar::temporal(Primitive::Duration, false, kNanoseconds), where);
  if (name == "Value") return Shape::any(where);
  if (name == "NullValue") return Shape::null(where);
  if (name == "ListValue") return Shape::list(Shape::any(where), where);
  if (!type.wrapped.empty()) {
    Shape shape = Shape::of(find_built_in(type.wrapped)->scalar, where);
    shape.nullable = true;
    return shape;
  }
  // Any and FieldMask take the form that protobuf's JSON gives them.
  Shape shape = name == "FieldMask" ? Shape::of({}, where) : Shape::map(Shape::any(where), where);
  if (name != "Struct") shape.facts.emplace_back(Feature::NativeType, fmt::format("google.protobuf.{}", name), where);
  return shape;
}

bool is_single_type(const Shape& shape) {
  const auto is_named = [](const Shape& one) { return find(one.facts, Feature::Spelling, kTypeName) != nullptr; };
  if (is_named(shape) || shape.members.empty()) return true;
  // A map that the source spelled as one stays one, whatever its values.
  return shape.is(Shape::Kind::Map) && shape.members.front().is(Primitive::String) &&
         shape.item().is(Shape::Kind::Any) && !is_named(shape.item());
}

}  // namespace coremodels::protobuf
