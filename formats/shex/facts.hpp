#pragma once

#include <string>

#include "core/model/schema.hpp"
#include "formats/shex/syntax.hpp"

// How ShEx sits in the model: what the reader and the writer agree on.
namespace coremodels::shex {

// The keys of native facts and spellings. Text in them is ShExC under the schema's own prefixes.
namespace key {
constexpr const char* kPrefix = "PREFIX";  // {"prefix", "space"}
constexpr const char* kBase = "BASE";
constexpr const char* kImport = "IMPORT";
constexpr const char* kStart = "start";            // on the type that stands for a start shape with no label
constexpr const char* kIdentity = "identity";      // an Identity
constexpr const char* kComment = "comment";        // the description was one
constexpr const char* kAnnotation = "annotation";  // {"predicate", "datatype"} of the fact after it
constexpr const char* kReference = "@";            // the label that was not found
constexpr const char* kExternal = "EXTERNAL";

// The tree of a record's triple expression. A number is an element's slot; {"class": cardinality} the constraint that
// names the record's class; {"items", "join", "label", "suffix"} a group; {"items", "include"} an inclusion.
constexpr const char* kLayout = "layout";
constexpr const char* kGroup = "group";  // what a part of the layout says, and the model does not
constexpr const char* kPlace = "place";  // {"slot", "label", "cardinality"}; the last only inside a group that has one
constexpr const char* kNarrows = "narrows";  // the element adds to an inherited one, after AND
constexpr const char* kInverse = "inverse";
constexpr const char* kExtends = "EXTENDS";
constexpr const char* kExtra = "EXTRA";

constexpr const char* kDatatype = "datatype";  // the local name of one of XSD's
constexpr const char* kNode = "node";          // any other head of a node constraint
constexpr const char* kValues = "values";      // a value set that is no enum
constexpr const char* kFacet = "facet";
constexpr const char* kDigits = "digits";
constexpr const char* kAnd = "AND";    // a node constraint that holds as well
constexpr const char* kLead = "lead";  // how many operands of AND stood before the main one
}  // namespace key

// A label, predicate or value, and the name made from it.
struct Identity {
  static Identity of(const Fact& fact);
  Fact to_fact(Span where) const;

  std::string iri;
  std::optional<std::string> name;  // none where the source stated one
};

// Which facets have a fact for values of this shape: those on text, those on numbers, or with `All` neither.
Domain facet_domain(const Schema& schema, const Shape& shape);

// How many values the element has in a graph.
Cardinality cardinality_of(const Element& element);

}  // namespace coremodels::shex
