#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "formats/common/rdf/claims.hpp"
#include "formats/common/rdf/hierarchy.hpp"

namespace coremodels::rdf {

// What a graph's resources are. A declaration is not needed: whatever has a domain is a property.
class Survey {
 public:
  // Resources for which `is_set_aside` holds are another reader's.
  Survey(const Graph& graph, const std::vector<bool>& is_set_aside);

  // An enum by convention: a class with named members, and neither fields nor subclasses that have any.
  bool is_enumeration(AtomId id) const;
  bool is_datatype(AtomId id) const;
  bool has_fields(AtomId id) const { return roles_[id].has_fields; }
  // In the namespace that most of the vocabulary is in.
  bool is_at_home(AtomId id) const;
  // The triples that make individuals members of a class or of a SKOS scheme.
  const std::vector<const Triple*>& members_of(AtomId id) const;
  // The property that either of the two declares to be the other's inverse.
  std::optional<AtomId> inverse_of(AtomId property) const;
  // The restrictions and classes that an axiom's object says its subject is.
  std::vector<AtomId> conjuncts_of(AtomId expression) const;

  std::vector<AtomId> classes;  // both in the order of the source
  std::vector<AtomId> properties;
  Hierarchy hierarchy;

 private:
  struct Roles {
    bool is_class = false;
    bool is_property = false;
    bool is_annotation = false;
    bool has_fields = false;
    bool has_substantial_child = false;
  };

  void note(const Triple& triple);
  void note_type(const Triple& triple);
  void note_axiom(const Triple& triple);
  void find_home();
  void list_declared(const std::vector<bool>& is_set_aside);
  void find_members();

  const Graph& graph_;
  std::vector<Roles> roles_;
  std::unordered_map<AtomId, std::vector<const Triple*>> members_;
  std::unordered_map<AtomId, AtomId> inverses_;
  std::string_view home_;
};

}  // namespace coremodels::rdf
