#include "formats/linkml/builtins.hpp"

#include <fmt/core.h>

#include <array>

#include "core/text/strings.hpp"
#include "formats/common/semantic/xsd.hpp"

namespace coremodels::linkml {
namespace {

using enum Primitive;

struct Builtin {
  std::string_view name;
  Scalar holds;
  std::string_view base{};
  std::string_view format{};
};

constexpr auto kBuiltins = std::to_array<Builtin>({
    {"string", {String}, "str"},
    {"integer", {Integer}, "int"},
    {"boolean", {Boolean}, "Bool"},
    {"double", Scalar::floating(64), "float"},
    {"float", Scalar::floating(32)},
    {"decimal", {Decimal}, "Decimal"},
    {"time", {Time}, "XSDTime"},
    {"date", {Date}, "XSDDate"},
    {"datetime", Scalar::temporal(Timestamp, true), "XSDDateTime"},
    {"uri", {String}, "URI", "uri"},
    {"uriorcurie", {String}, "URIorCURIE", "uri-reference"},
    {"jsonpointer", {String}, "", "json-pointer"},
    {"date_or_datetime", {String}, "", "date-or-date-time"},
    {"curie", {String}, "Curie", "curie"},
    {"ncname", {String}, "NCName", "ncname"},
    {"objectidentifier", {String}, "ElementIdentifier", "object-identifier"},
    {"nodeidentifier", {String}, "NodeIdentifier", "node-identifier"},
    {"jsonpath", {String}, "", "json-path"},
    {"sparqlpath", {String}, "", "sparql-path"},
});

Shape shape_of(const Builtin& type, Span where) {
  Shape shape = Shape::of(type.holds, where);
  if (!type.format.empty()) shape.facts.emplace_back(Feature::Format, type.format, where);
  return shape;
}

// `int32` is its description as it is, and `decimal(10,2)` becomes `decimal_10_2`.
std::string standard_name(const Scalar& scalar) {
  return scalar.precision > 0 ? fmt::format("decimal_{}_{}", scalar.precision, scalar.scale) : describe(scalar);
}

std::string xsd_integer(const Scalar& scalar) {
  if (scalar.bits == 0) return "xsd:nonNegativeInteger";
  std::string word = scalar.bits <= 8 ? "byte" : scalar.bits <= 16 ? "short" : scalar.bits <= 32 ? "int" : "long";
  if (!scalar.is_unsigned) return "xsd:" + word;
  word.front() = to_upper(word.front());
  return "xsd:unsigned" + word;
}

Value standard_definition(const Scalar& scalar) {
  const bool is_whole = scalar.kind == Integer || scalar.scale == 0;
  Value body;
  body.add("typeof", !scalar.is_numeric() ? "string" : is_whole ? "integer" : "decimal");
  if (scalar.kind == Integer) body.add("uri", xsd_integer(scalar));
  if (scalar.kind == Bytes) body.add("uri", "xsd:base64Binary");
  if (scalar.kind == Duration) body.add("uri", "xsd:duration");
  if (scalar.kind == Uuid) body.add("pattern", "^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$");
  const Range range = range_of(scalar);
  if (range.least) body.add("minimum_value", Value::number(range.least->canonical()));
  if (range.greatest) body.add("maximum_value", Value::number(range.greatest->canonical()));
  return body;
}

bool has_standard_type(const Scalar& scalar) {
  if (scalar.kind == Integer) return scalar.bits > 0 || scalar.is_unsigned;
  if (scalar.kind == Decimal) return scalar.precision > 0 && scalar.scale >= 0;
  return scalar.kind == Uuid || scalar.kind == Bytes || scalar.kind == Duration;
}

// The scalar of the built-in type that holds all of its values.
Scalar widened(const Scalar& scalar) {
  switch (scalar.kind) {
    case Float: return scalar.bits == 0 ? Scalar{Decimal} : Scalar::floating(scalar.bits <= 32 ? 32 : 64);
    case Timestamp: return Scalar::temporal(Timestamp, true);
    case Uuid:
    case Bytes:
    case Duration: return {String};
    default: return {scalar.kind};
  }
}

}  // namespace

const std::vector<semantic::Binding>& bindings_of_builtin_types() {
  static const std::vector<semantic::Binding> bindings{{"linkml", "https://w3id.org/linkml/"},
                                                       {"xsd", "http://www.w3.org/2001/XMLSchema#"},
                                                       {"shex", "http://www.w3.org/ns/shex#"},
                                                       {"schema", "http://schema.org/"}};
  return bindings;
}

std::string as_namespace(const std::string& iri) {
  return iri.empty() || std::string_view("/#_:").find(iri.back()) != std::string_view::npos ? iri : iri + "/";
}

std::optional<Shape> builtin_shape(std::string_view name, Span where) {
  const auto* found = find_where(kBuiltins, [&](const Builtin& type) { return type.name == name; });
  return found != nullptr ? std::optional(shape_of(*found, where)) : std::nullopt;
}

std::optional<Shape> standard_shape(std::string_view name, Span where) {
  constexpr int kWidest = 64;
  const std::vector<std::string> words = split(name, '_');
  const std::optional<Scalar> scalar =
      parse_scalar(words.size() == 3 ? fmt::format("{}({},{})", words[0], words[1], words[2]) : std::string(name));
  const bool is_standard =
      scalar && has_standard_type(*scalar) && scalar->bits <= kWidest && standard_name(*scalar) == name;
  return is_standard ? std::optional(Shape::of(*scalar, where)) : std::nullopt;
}

Shape shape_of_base(std::string_view base, Span where) {
  for (const Builtin& type : kBuiltins) {
    if (!base.empty() && lower_case(type.base) == lower_case(base)) return shape_of(type, where);
  }
  return Shape::of({String}, where);
}

ScalarType nearest_type(const Shape& shape, Style style) {
  Scalar scalar = shape.scalar;
  if (scalar.kind == Duration) scalar = {Duration};
  const Fact* datatype = find(shape.facts, Feature::NativeType, semantic::kXsdKey);
  if (style == Style::Exact && datatype != nullptr) {
    const std::string& name = datatype->value.text();
    return {name, scalar, Value::object({{"typeof", "string"}, {"uri", "xsd:" + name}}), datatype};
  }
  if (style == Style::Exact && has_standard_type(scalar)) {
    return {standard_name(scalar), scalar, standard_definition(scalar)};
  }
  const Fact* format = find(shape.facts, Feature::Format);
  ScalarType nearest{"", widened(scalar)};
  for (const Builtin& type : kBuiltins) {
    const bool has_format = format != nullptr && !type.format.empty() && format->value.is_text(type.format);
    if (type.holds != nearest.holds || !(type.format.empty() || has_format)) continue;
    nearest.name = type.name;
    nearest.expressed = has_format ? format : nullptr;
  }
  return nearest;
}

}  // namespace coremodels::linkml
