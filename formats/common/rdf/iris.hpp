#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "core/model/naming.hpp"
#include "formats/common/rdf/document.hpp"

namespace coremodels::rdf {

// Gives out the IRIs of a vocabulary that is written anew: a node's own mapping where that is free, else a new one.
class Iris {
 public:
  // Binds the prefixes that the output may use.
  Iris(const Schema& schema, semantic::Prefixes& prefixes);

  const std::string& ontology() const { return ontology_; }
  const std::string& home() const { return home_; }
  // Whether the fact names the namespace that the new IRIs are made from.
  bool spells(const Fact& name_space) const { return !package_.empty() && name_space.value.is_text(package_); }

  // The node's own mapping, unless that is a term of RDF, OWL or XSD, which no vocabulary may define.
  std::optional<std::string> own(const Facts& facts) const;
  // Nodes of one `kind` may share an IRI. An empty kind is shared with none.
  bool claim(const std::string& iri, const std::string& kind = {});
  // For the first name that is free.
  std::string mint(std::string_view name, std::string_view otherwise);

  // What tells a reader the node's name: a label unless it has one, and a notation where the IRI would not do.
  Description naming(const std::string& name, const std::string& iri, const Facts& facts) const;

 private:
  void bind_prefixes(const Schema& schema, semantic::Prefixes& prefixes) const;

  bool is_from_rdf_;
  std::string package_;
  std::string ontology_;
  std::string home_;
  NameScope minted_;
  std::unordered_map<std::string, std::string> kinds_;
  std::unordered_map<std::string, int> bearers_;  // of each local name
};

}  // namespace coremodels::rdf
