#include "formats/shex/facts.hpp"

#include "core/model/bounds.hpp"
#include "core/text/limits.hpp"

namespace coremodels::shex {

Domain facet_domain(const Schema& schema, const Shape& shape) {
  const Shape* behind = &shape;
  for (int depth = 0; depth < kMaxDepth; ++depth) {
    const Type* alias = schema.target_of(*behind, Type::Kind::Alias);
    if (alias == nullptr) break;
    behind = &alias->aliased;
  }
  // The length of bytes is in octets, and a facet would count the characters that encode them.
  if (!behind->is(Shape::Kind::Scalar) || behind->is(Primitive::Boolean) || behind->is(Primitive::Bytes)) {
    return Domain::All;
  }
  return behind->scalar.is_numeric() ? Domain::Number : Domain::Text;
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

const Shape& value_of(const Element& element) {
  return element.shape.is(Shape::Kind::List) ? element.shape.item() : element.shape;
}

}  // namespace coremodels::shex
