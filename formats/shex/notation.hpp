#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/model/feature.hpp"
#include "formats/shex/syntax.hpp"

// The small parts of ShExC as text.
namespace coremodels::shex {

struct FacetKind {
  std::string_view keyword;
  Domain tests;
  Feature feature;  // NativeConstraint for one that no single fact says
};
const FacetKind* find_facet(std::string_view keyword);
const FacetKind* find_facet(Feature feature);

std::string to_text(const Cardinality& cardinality);  // with a blank before it; empty for exactly one
std::string to_text(const Facet& facet);

// Writes IRIs as short as the prefixes and the base allow.
class Notation {
 public:
  semantic::Prefixes prefixes;
  std::string base;
  bool adds_prefixes = false;

  std::string iri(std::string_view iri) const;
  std::string predicate(std::string_view iri) const { return iri == kRdfType ? "a" : this->iri(iri); }
  // The same, after giving the IRI's namespace a prefix if it has none and may have one.
  std::string prefixed(std::string_view iri, std::string_view wanted_prefix = {});

  std::string text(const Atom& atom) const;
  std::string text(const std::vector<SetEntry>& values) const;
  std::string text(const NodeConstraint& node) const;
  std::string text(const Action& action) const;
  std::string text(const Trailer& trailer) const;  // with a blank before each part

 private:
  std::optional<std::string> relative(std::string_view iri) const;
};

std::string bracketed(std::string_view iri);

}  // namespace coremodels::shex
