#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "core/model/naming.hpp"
#include "formats/common/rdf/claims.hpp"

namespace coremodels::rdf {

// A serial number such as `BFO_0000050`, for which the label is the better name.
bool is_opaque(std::string_view local);

// Reads what a vocabulary says of any resource: its name, its texts and its mappings.
class Annotations {
 public:
  explicit Annotations(Claims& claims) : claims_(claims), graph_(claims.graph) {}

  // The name that the source gives apart from the IRI, with skos:notation or sms:displayName.
  std::optional<std::string> stated_name(AtomId id) const;
  // The stated name, else the IRI's last part; behind its prefix if another has taken it.
  std::string claim_name(AtomId id, NameScope& scope) const;

  // Each node that is made from the resource gets the same facts.
  Facts describe(AtomId id, const std::string& name);
  // What an owl:Restriction or any other blank node says, without an IRI.
  Facts read(AtomId id, const std::string& name);

 private:
  void add(Feature feature, Value value, const Triple& triple, Facts& facts, std::string key = {});
  std::vector<const Triple*> texts(AtomId id, Word predicate) const;
  void add_texts(Feature feature, const std::vector<const Triple*>& triples, Facts& facts);
  void read_labels(AtomId id, const std::string& name, Facts& facts);
  void read_descriptions(AtomId id, Facts& facts);
  void read_matches(AtomId id, Facts& facts);
  void read_values(AtomId id, Facts& facts);

  Claims& claims_;
  const Graph& graph_;
  std::unordered_map<AtomId, Facts> described_;
};

}  // namespace coremodels::rdf
