#pragma once

#include <optional>
#include <string_view>

#include "core/model/schema.hpp"
#include "core/transform/tally.hpp"

namespace coremodels::semantic {

constexpr std::string_view kXsd = "http://www.w3.org/2001/XMLSchema#";

// The values of a datatype, by its local name. One that the model only comes near has a NativeType fact, whose key is
// `kXsdKey` and whose value is that name.
std::optional<Shape> shape_of_xsd(std::string_view local_name, Span where);
constexpr std::string_view kXsdKey = "xsd";

// The local name of the nearest datatype for a scalar. Tells the tally what that carries and what it changes.
std::string_view take_xsd_type(const Shape& shape, Tally& tally);

}  // namespace coremodels::semantic
