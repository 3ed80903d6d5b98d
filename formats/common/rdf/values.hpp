#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/model/schema.hpp"

// What a property holds, as RDF sees it: a number of values, each of one type.
namespace coremodels::rdf {

struct Count {
  bool operator==(const Count&) const = default;
  void narrow(const Count& by);

  std::int64_t least = 0;
  std::optional<std::int64_t> most{};
};

// RDF has no null and no empty list, so an element that may hold either may have no value.
Count count_of(const Element& element);
void set_values(Element& element, Shape values, Count count, Span where);

// The values of a datatype of XSD, RDF or schema.org.
std::optional<Shape> shape_of_datatype(std::string_view iri, Span where);
// Text, with a NativeType fact under `kDatatypeKey` that holds the IRI.
Shape opaque_datatype(std::string_view iri, Span where);
constexpr std::string_view kDatatypeKey = "datatype";
// The local name of the schema.org datatype that holds all values of a scalar shape.
std::string_view schema_org_datatype(const Shape& shape);

// A literal as the JSON value that it stands for.
Value value_of(const Value& literal);

struct Facet {
  std::string_view name;
  Feature feature;
};
inline constexpr auto kFacets = std::to_array<Facet>({
    {"minInclusive", Feature::Minimum},
    {"minExclusive", Feature::ExclusiveMinimum},
    {"maxInclusive", Feature::Maximum},
    {"maxExclusive", Feature::ExclusiveMaximum},
    {"minLength", Feature::MinLength},
    {"maxLength", Feature::MaxLength},
    {"length", Feature::MinLength},  // and MaxLength
    {"pattern", Feature::Pattern},
});

}  // namespace coremodels::rdf
