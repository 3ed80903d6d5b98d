#pragma once

#include <unordered_set>
#include <vector>

#include "core/text/limits.hpp"

namespace coremodels::linkml {

// Who inherits from whom, among numbered classes or slots.
class Hierarchy {
 public:
  explicit Hierarchy(std::size_t size) : parents_(size), ancestries_(size), ancestor_sets_(size) {}

  // In order of priority: the mixins as they are listed, then the `is_a` parent.
  void add_parent(std::size_t heir, std::size_t parent) { parents_[heir].push_back(parent); }
  const std::vector<std::size_t>& parents_of(std::size_t heir) const { return parents_[heir]; }

  // The heir and then all that it inherits from, in the reference tool's order of priority.
  const std::vector<std::size_t>& ancestry_of(std::size_t heir, Span where);
  // Also true of one and the same.
  bool descends_from(std::size_t heir, std::size_t ancestor, Span where);

 private:
  std::vector<std::vector<std::size_t>> parents_;
  std::vector<std::vector<std::size_t>> ancestries_;
  std::vector<std::unordered_set<std::size_t>> ancestor_sets_;
  GrowthBudget growth_;
};

}  // namespace coremodels::linkml
