#pragma once

#include <string>
#include <string_view>

#include "formats/common/rdf/document.hpp"
#include "formats/common/rdf/graph.hpp"

namespace coremodels::rdf {

// N-Triples is Turtle too.
Graph parse_turtle(const Source& source);
Graph parse_rdf_xml(const Source& source);
// Whether the root is rdf:RDF, and not only something inside it, as in an image or a feed.
bool is_rdf_xml(const Source& source);
// Tells a tag from the IRI with which Turtle may start.
bool starts_as_xml(std::string_view text);

std::string turtle_text(const Document& document);

}  // namespace coremodels::rdf
