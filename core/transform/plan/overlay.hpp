#pragma once

#include "core/transform/plan/transforms.hpp"
#include "core/transform/tally.hpp"

namespace coremodels {

// Makes a node of the hint stand for a node of the source, and tells the tally how the two differ. What the source
// says and the hint is silent on is copied if it is an annotation, and lost if it is a constraint.
class Overlay {
 public:
  Overlay(const Schema& source, const Schema& hint, Tally& tally) : source_(source), hint_(hint), tally_(tally) {}

  void lay(const Type& source, const Facts& source_facts, Type& target);
  void lay(const Element& source, Element& target);
  void lay(const Node& owner, const Facts& source, Facts& target);

 private:
  void stand_for(const Node& source, Node& target);
  void lay(const Shape& source, Shape& target);
  void lay_terms(const Type& source, Type& target);
  void lay_constraint(const Fact& source, Facts& target);
  bool is_same(const Fact& source, const Fact& target) const;
  void note_type(const Shape& source, const Shape& target);

  const Schema& source_;
  const Schema& hint_;
  Tally& tally_;
};

}  // namespace coremodels
