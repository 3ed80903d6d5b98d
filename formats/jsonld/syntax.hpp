#pragma once

#include "core/model/schema.hpp"
#include "formats/common/rdf/document.hpp"
#include "formats/common/rdf/graph.hpp"

namespace coremodels::jsonld {

struct Expansion {
  rdf::Graph graph;
  // The document's "@context" and its graph's "@id"; under "keys", each predicate's {"key", "array"}.
  Value layout;
  Facts notes;  // on what is no triple: a remote context, the name of a graph
};

// The graph points into `tree`.
Expansion expand(const Value& tree);

// With a context of the prefixes that it uses.
Value compact(const rdf::Document& document);
Value compact(const rdf::Document& document, const Value& layout);

}  // namespace coremodels::jsonld
