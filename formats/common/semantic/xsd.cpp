#include "formats/common/semantic/xsd.hpp"

#include <algorithm>
#include <array>

#include "core/transform/accounting.hpp"

namespace coremodels::semantic {
namespace {

using enum Primitive;

struct Datatype {
  std::string_view name;
  Scalar holds;
  Feature feature = Feature::Spelling;  // what it says beyond the scalar, if anything
  std::string_view value{};
};

// Of those that hold a scalar, the first is written.
constexpr auto kDatatypes = std::to_array<Datatype>({
    {"anyURI", {String}, Feature::Format, "uri"},
    {"anyURI", {String}, Feature::Format, "uri-reference"},
    {"string", {String}},
    {"boolean", {Boolean}},
    {"unsignedByte", Scalar::integer(8, true)},
    {"byte", Scalar::integer(8)},
    {"unsignedShort", Scalar::integer(16, true)},
    {"short", Scalar::integer(16)},
    {"unsignedInt", Scalar::integer(32, true)},
    {"int", Scalar::integer(32)},
    {"unsignedLong", Scalar::integer(64, true)},
    {"long", Scalar::integer(64)},
    {"positiveInteger", {Integer}, Feature::Minimum, "1"},
    {"nonNegativeInteger", {Integer}, Feature::Minimum, "0"},
    {"negativeInteger", {Integer}, Feature::Maximum, "-1"},
    {"nonPositiveInteger", {Integer}, Feature::Maximum, "0"},
    {"integer", {Integer}},
    {"float", Scalar::floating(32)},
    {"double", Scalar::floating(64)},
    {"decimal", {Decimal}},
    {"base64Binary", {Bytes}},
    {"date", {Date}},
    {"time", {Time}},
    {"dateTime", Scalar::temporal(Timestamp, true)},
    {"dateTimeStamp", Scalar::temporal(Timestamp, true)},
    {"duration", {Duration}},
    {"hexBinary", {Bytes}, Feature::NativeType},
    {"dayTimeDuration", {Duration}, Feature::NativeType},
    {"yearMonthDuration", {Duration}, Feature::NativeType},
});

constexpr auto kKindsOfText = std::to_array<std::string_view>(
    {"normalizedString", "token", "language", "Name", "NCName", "NMTOKEN", "QName", "ID", "IDREF", "ENTITY", "NOTATION",
     "gYear", "gYearMonth", "gMonth", "gMonthDay", "gDay"});

Shape near(Scalar scalar, std::string_view name, Span where) {
  Shape shape = Shape::of(scalar, where);
  shape.facts.emplace_back(Feature::NativeType, name, where, std::string(kXsdKey));
  return shape;
}

bool fits(const Datatype& type, const Shape& shape) {
  const Scalar& scalar = shape.scalar;
  const bool is_sized = scalar.kind == Integer || scalar.kind == Float;
  if (is_sized ? !holds(type.holds, scalar) || (scalar.kind == Integer) != (type.holds.kind == Integer)
               : type.holds.kind != (scalar.kind == Uuid ? String : scalar.kind)) {
    return false;
  }
  const Fact* stated = find(shape.facts, type.feature);
  return type.feature == Feature::Spelling || (stated != nullptr && stated->value.text() == type.value);
}

}  // namespace

std::optional<Shape> shape_of_xsd(std::string_view local_name, Span where) {
  if (std::find(kKindsOfText.begin(), kKindsOfText.end(), local_name) != kKindsOfText.end()) {
    return near({String}, local_name, where);
  }
  for (const Datatype& type : kDatatypes) {
    if (type.name != local_name) continue;
    if (type.feature == Feature::NativeType) return near(type.holds, type.name, where);
    Shape shape = Shape::of(type.holds, where);
    if (type.feature != Feature::Spelling) {
      shape.facts.emplace_back(type.feature,
                               type.holds.is_numeric() ? Value::number(std::string(type.value)) : type.value, where);
    }
    return shape;
  }
  return std::nullopt;
}

std::string_view take_xsd_type(const Shape& shape, Tally& tally) {
  if (const Fact* exact = find(shape.facts, Feature::NativeType, kXsdKey)) {
    tally.keep(shape);
    tally.keep(*exact);
    return exact->value.text();
  }
  const Datatype& type = *std::ranges::find_if(kDatatypes, [&](const Datatype& row) { return fits(row, shape); });
  // By custom an anyURI is absolute, a dateTime an instant, and a time a reading of the clock.
  if (type.feature != Feature::Spelling && type.value != "uri-reference") tally.keep(*find(shape.facts, type.feature));
  account_for_scalar(shape, type.holds, "xsd:" + std::string(type.name), tally);
  return type.name;
}

}  // namespace coremodels::semantic
