#include "core/transform/lowering/families.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <unordered_map>
#include <unordered_set>

#include "core/text/limits.hpp"

namespace coremodels::lowering {
namespace {

template <class Shapes>
bool are_disjoint_values(const Schema& schema, const Shapes& shapes, std::vector<const Type*>& records) {
  std::unordered_set<std::string_view> terms;
  std::unordered_set<Family> filled;
  std::size_t nullable = 0;
  for (const Shape& shape : shapes) {
    const Family family = family_of(schema, shape);
    nullable += shape.nullable ? 1 : 0;
    if (family == Family::Unknown || is_untyped(schema, shape)) return false;
    if (const Type* taxonomy = schema.taxonomy_of(shape)) {
      for (const Term& term : taxonomy->terms) {
        if (!terms.insert(term.name).second) return false;
      }
    } else if (const Type* record = schema.record_of(shape)) {
      records.push_back(record);
    } else if (family != Family::None && !filled.insert(family).second) {
      return false;
    }
  }
  return nullable < 2 && (terms.empty() || !filled.contains(Family::Text)) &&
         (records.empty() || !filled.contains(Family::Object));
}

// Whether a field that `one` requires is missing from the closed `other`, or holds other values there.
bool is_told_apart(const Schema& schema, const Type& one, const Type& other) {
  const bool closed = !has(other.facts, Feature::OpenContent) && !has(other.facts, Feature::PatternContent);
  std::unordered_map<std::string_view, const Shape*> shapes;
  for (const Element& element : other.elements) shapes[element.name] = &element.shape;
  return std::ranges::any_of(one.elements, [&](const Element& element) {
    if (!element.required) return false;
    const auto found = shapes.find(element.name);
    if (found == shapes.end()) return closed;
    std::vector<const Type*> records;
    const std::array pair{std::cref(element.shape), std::cref(*found->second)};
    return are_disjoint_values(schema, pair, records) && records.size() < 2;
  });
}

}  // namespace

Family family_of(const Schema& schema, const Shape& shape) {
  switch (shape.kind) {
    case Shape::Kind::Never: return Family::None;
    case Shape::Kind::List: return Family::List;
    case Shape::Kind::Map: return Family::Object;
    case Shape::Kind::Scalar:
      if (shape.is(Primitive::Boolean)) return Family::Boolean;
      return shape.scalar.is_numeric() ? Family::Number : Family::Text;
    default:
      if (schema.record_of(shape) != nullptr) return Family::Object;
      return schema.taxonomy_of(shape) != nullptr ? Family::Text : Family::Unknown;
  }
}

bool can_test(Domain domain, Family family) {
  switch (domain) {
    case Domain::Number: return family == Family::Number || family == Family::Unknown;
    case Domain::Text: return family == Family::Text || family == Family::Unknown;
    case Domain::List: return family == Family::List || family == Family::Unknown;
    case Domain::Object: return family == Family::Object || family == Family::Unknown;
    default: return true;
  }
}

bool is_untyped(const Schema& schema, const Shape& shape) {
  const Type* record = schema.record_of(shape);
  return has(shape.facts, Feature::Untyped) || (record != nullptr && has(record->facts, Feature::Untyped));
}

bool names_a_scalar(const Schema& schema, const Type& type) {
  const Type* alias = type.is(Type::Kind::Alias) && !type.anonymous ? &type : nullptr;
  for (int depth = 0; alias != nullptr && !alias->aliased.nullable && depth < kMaxDepth; ++depth) {
    if (alias->aliased.is(Shape::Kind::Scalar)) return true;
    alias = schema.target_of(alias->aliased, Type::Kind::Alias);
  }
  return false;
}

bool is_unconstrained(const Shape& shape) {
  return shape.is(Shape::Kind::Any) && std::ranges::none_of(shape.facts, &Fact::is_constraint);
}

bool merges_records(const Fact& fact) {
  const bool is_rule = fact.feature >= Feature::AllOf && fact.feature <= Feature::Unevaluated;
  return (is_rule && fact.feature != Feature::Condition) || fact.feature == Feature::RequiredNames;
}

bool allows_anything(const Fact& fact) {
  return fact.feature == Feature::OpenContent && is_unconstrained(fact.shapes.front());
}

bool are_disjoint(const Schema& schema, const std::vector<Shape>& branches, Records records) {
  constexpr std::size_t kMostRecordsCompared = 64;  // each pair is looked at
  std::vector<const Type*> found;
  if (!are_disjoint_values(schema, branches, found)) return false;
  if (found.size() < 2 || records == Records::AssumeDisjoint) return true;
  if (records == Records::AssumeOverlap || found.size() > kMostRecordsCompared) return false;
  for (std::size_t one = 0; one < found.size(); ++one) {
    for (std::size_t other = 0; other < one; ++other) {
      if (!is_told_apart(schema, *found[one], *found[other]) && !is_told_apart(schema, *found[other], *found[one])) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace coremodels::lowering
