#pragma once

#include <optional>
#include <string>
#include <string_view>

// An XSD pattern matches the whole text and has no anchors. Each of these gives none for what the other dialect lacks.
namespace coremodels::rdf {

std::optional<std::string> to_xsd_pattern(std::string_view ecma);
std::optional<std::string> from_xsd_pattern(std::string_view xsd);

}  // namespace coremodels::rdf
