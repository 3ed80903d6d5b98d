#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/model/schema.hpp"
#include "core/transform/tally.hpp"
#include "formats/common/rdf/annotations.hpp"
#include "formats/common/rdf/document.hpp"

// An OWL, RDFS or schema.org vocabulary, from triples into the model and back.
namespace coremodels::rdf {

// The two formats hold the same graphs, so each carries the other's native facts.
constexpr std::string_view kOwlFormat = "owl";
constexpr std::string_view kJsonLdFormat = "jsonld";

// A graph on its way into a schema. The reader of a dialect may have its turn before `read_vocabulary`.
struct Reading {
  explicit Reading(const Graph& graph) : claims(graph), is_set_aside(graph.size()) {}

  Claims claims;
  Annotations annotations{claims};
  std::vector<bool> is_set_aside;  // resources that are not to be read as classes or properties
  NameScope type_names;
  Schema schema;
};

// Adds the classes and properties to `reading.schema`, and all that is left as native facts.
void read_vocabulary(Reading& reading);
// Gives an element a narrower shape than its property's range, which its spelling then holds.
void narrow_element(Element& element, Shape values);

enum class Idiom : std::uint8_t { Owl, SchemaOrg };

// Brings a schema from another format within what a vocabulary can say.
void lower_to_vocabulary(Schema& schema, Tally& tally);
// For a schema that `lower_to_vocabulary` has had.
void write_vocabulary(const Schema& schema, Idiom idiom, Document& document, Tally& tally);
// For a schema that stays in its format: as the source spelled it.
void rewrite_vocabulary(const Schema& schema, Document& document, Tally& tally);

}  // namespace coremodels::rdf
