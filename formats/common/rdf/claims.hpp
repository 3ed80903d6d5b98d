#pragma once

#include <initializer_list>
#include <unordered_map>
#include <vector>

#include "core/model/schema.hpp"
#include "formats/common/rdf/document.hpp"
#include "formats/common/rdf/graph.hpp"

namespace coremodels::rdf {

// Which triples the model has a place for. All others become native facts, so none is lost in silence. To claim a
// triple is to claim the inline nodes of its object too.
class Claims {
 public:
  explicit Claims(const Graph& source) : graph(source), claimed_(source.triples().size()) {}

  bool is_claimed(const Triple& triple) const { return claimed_[place_of(triple)]; }
  void claim(const Triple& triple) { claimed_[place_of(triple)] = true; }
  std::vector<const Triple*> unclaimed(AtomId subject, Word predicate) const;

  // Claims a triple that adds nothing to what the model says.
  void spell(const Triple& triple, Facts& facts);
  void spell_types(AtomId subject, std::initializer_list<Word> types, Facts& facts);
  // How a triple was spelled whose object has become a value of the model.
  Fact form_of(const Triple& triple, std::string_view key) const;

  // One native fact for each triple of the subject that is left. Each later call gets the same.
  void take_rest(AtomId subject, Facts& facts);
  // One for each subject of which anything is left.
  void take_all_left(Facts& facts);

  // Counts what is copied to each use of a resource, and refuses a graph that would multiply too far.
  void charge(std::size_t nodes, Span where);
  Facts copy_of(const Facts& facts);

  Value object_for(AtomId id) const;
  // The objects of the node's rdf:type.
  Value types_of(AtomId id) const;

  const Graph& graph;

 private:
  std::size_t place_of(const Triple& triple) const {
    return static_cast<std::size_t>(&triple - graph.triples().data());
  }
  Value node_for(const std::vector<const Triple*>& triples) const;
  std::string summary_of(AtomId id) const;
  Facts rest_of(AtomId subject);
  bool constrains(const Triple& triple) const;

  std::vector<bool> claimed_;
  std::unordered_map<AtomId, Facts> rests_;
  std::size_t growth_ = 0;
};

}  // namespace coremodels::rdf
