#include "formats/shex/facts.hpp"

#include "core/model/bounds.hpp"

namespace coremodels::shex {

Identity Identity::of(const Fact& fact) {
  const Value& name = fact.value["name"];
  return {fact.value["iri"].text(), name.is_string() ? std::optional(name.text()) : std::nullopt};
}

Fact Identity::to_fact(Span where) const {
  Fact fact(Feature::Spelling, Value::object({{"iri", iri}}), where, key::kIdentity);
  if (name) fact.value.add("name", *name);
  return fact;
}

Domain facet_domain(const Schema& schema, const Shape& shape) {
  const Shape& behind = schema.resolved(shape);
  // The length of bytes is in octets, and a facet would count the characters that encode them.
  if (!behind.is(Shape::Kind::Scalar) || behind.is(Primitive::Boolean) || behind.is(Primitive::Bytes)) {
    return Domain::All;
  }
  return behind.scalar.is_numeric() ? Domain::Number : Domain::Text;
}

Cardinality cardinality_of(const Element& element) {
  const Shape& shape = element.shape;
  const bool may_be_null = shape.nullable && !shape.is(Shape::Kind::Any);
  const bool is_present = element.required && !may_be_null;
  if (shape.is(Shape::Kind::Never) && !is_present) return {0, 0};
  if (!shape.is(Shape::Kind::List)) return {is_present ? 1 : 0, 1};
  const std::int64_t least = least_count(shape.facts, Feature::MinItems).value_or(0);
  return {is_present ? least : 0, greatest_count(shape.facts, Feature::MaxItems).value_or(Cardinality::kMany)};
}

}  // namespace coremodels::shex
