#include "formats/common/rdf/values.hpp"

#include <algorithm>

#include "core/model/bounds.hpp"
#include "core/text/number.hpp"
#include "core/text/strings.hpp"
#include "formats/common/rdf/words.hpp"
#include "formats/common/semantic/prefixes.hpp"
#include "formats/common/semantic/xsd.hpp"

namespace coremodels::rdf {
namespace {

using enum Primitive;

struct SchemaOrgType {
  std::string_view name;
  Scalar holds;
};

// Of those of one kind, the first is written.
constexpr auto kSchemaOrgTypes = std::to_array<SchemaOrgType>({
    {"Text", {String}},
    {"URL", {String}},
    {"Boolean", {Boolean}},
    {"Integer", {Integer}},
    {"Number", {Float}},
    {"Float", Scalar::floating(64)},
    {"Date", {Date}},
    {"Time", {Time}},
    {"DateTime", Scalar::temporal(Timestamp, true)},
    {"Duration", {Duration}},
});

std::optional<Shape> shape_in_schema_org(std::string_view name, Span where) {
  if (name == "URL") return semantic::shape_of_xsd("anyURI", where);
  const auto* found = find_where(kSchemaOrgTypes, [&](const SchemaOrgType& type) { return type.name == name; });
  return found != nullptr ? std::optional(Shape::of(found->holds, where)) : std::nullopt;
}

}  // namespace

void Count::narrow(const Count& by) {
  if (by.most) most = std::min(most.value_or(*by.most), *by.most);
  least = std::min(std::max(least, by.least), most.value_or(INT64_MAX));
}

Count count_of(const Element& element) {
  const Shape& shape = element.shape;
  if (element.value_shape().is(Shape::Kind::Never)) return {0, 0};
  const bool is_present = element.required && (!shape.nullable || shape.is(Shape::Kind::Any));
  if (!shape.is(Shape::Kind::List)) return {is_present ? 1 : 0, 1};
  return {is_present ? least_count(shape.facts, Feature::MinItems).value_or(0) : 0,
          greatest_count(shape.facts, Feature::MaxItems)};
}

void set_values(Element& element, Shape values, Count count, Span where) {
  element.required = count.least > 0;
  element.shape = count.most == 1 ? std::move(values) : Shape::list(std::move(values), where);
  if (count.most == 1) return;
  if (count.least > 0) element.shape.facts.emplace_back(Feature::MinItems, count.least, where);
  if (count.most) element.shape.facts.emplace_back(Feature::MaxItems, *count.most, where);
}

std::optional<Shape> shape_of_datatype(std::string_view iri, Span where) {
  const auto [space, local] = semantic::split_iri(iri);
  if (space == semantic::kXsd) {
    const std::optional<Shape> known = semantic::shape_of_xsd(local, where);
    return known ? known : opaque_datatype(iri, where);
  }
  if (space == kOwl && is_one_of(local, {"real", "rational"})) return Shape::of({Float}, where);
  if (space == kRdf && local == "PlainLiteral") return Shape::of({String}, where);
  if ((space == kRdf && is_one_of(local, {"langString", "XMLLiteral", "HTML", "JSON"})) ||
      (space == kRdfs && local == "Literal")) {
    return opaque_datatype(iri, where);
  }
  return shape_in_schema_org(name_in_schema_org(iri), where);
}

Shape opaque_datatype(std::string_view iri, Span where) {
  return Shape::text({Feature::NativeType, iri, where, std::string(kDatatypeKey)});
}

std::string_view schema_org_datatype(const Shape& shape) {
  if (shape.scalar == Scalar::floating(64)) return "Float";
  const Fact* format = find(shape.facts, Feature::Format);
  if (shape.is(String) && format != nullptr && format->value.text().starts_with("uri")) return "URL";
  for (const SchemaOrgType& type : kSchemaOrgTypes) {
    if (type.holds.kind == (shape.is(Decimal) ? Float : shape.scalar.kind)) return type.name;
  }
  return "Text";
}

Value value_of(const Value& literal) {
  if (literal.is_string()) return literal;
  const std::string& text = literal["@value"].text();
  const std::optional<Shape> shape = shape_of_datatype(literal["@type"].text(), {});
  if (shape && shape->is(Boolean) && is_one_of(text, {"true", "false", "1", "0"}))
    return is_one_of(text, {"true", "1"});
  const auto number = shape && shape->scalar.is_numeric() ? json_number(trim(text)) : std::nullopt;
  return number ? Value::number(*number) : text;
}

}  // namespace coremodels::rdf
