#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/schema.hpp"
#include "core/transform/context.hpp"
#include "formats/common/semantic/prefixes.hpp"

// The types of `linkml:types`, and the standard ones that we define for the scalars that it lacks.
namespace coremodels::linkml {

constexpr std::string_view kTypesIri = "https://w3id.org/linkml/types";
constexpr std::string_view kAnyIri = "https://w3id.org/linkml/Any";

// The reference loader refuses a schema that binds one of these prefixes otherwise.
const std::vector<semantic::Binding>& bindings_of_builtin_types();
// The IRI with the `/` that LinkML puts between it and a name.
std::string as_namespace(const std::string& iri);

std::optional<Shape> builtin_shape(std::string_view name, Span where);
// `int32`, `uuid`, `decimal_10_2` and the like.
std::optional<Shape> standard_shape(std::string_view name, Span where);
// By the Python type that a root type names as its `base`.
Shape shape_of_base(std::string_view base, Span where);

struct ScalarType {
  std::string name;
  Scalar holds;
  Value definition{};               // null for a built-in type
  const Fact* expressed = nullptr;  // the format or datatype of the shape that the type says too
};
ScalarType nearest_type(const Shape& shape, Style style);

}  // namespace coremodels::linkml
