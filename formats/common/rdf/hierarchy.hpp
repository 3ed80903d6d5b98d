#pragma once

#include <cstddef>
#include <vector>

namespace coremodels::rdf {

// Who inherits from whom, among things that are numbered from 0.
class Hierarchy {
 public:
  explicit Hierarchy(std::size_t size) : parents_(size) {}

  void add(std::size_t child, std::size_t parent) { parents_[child].push_back(parent); }
  const std::vector<std::size_t>& parents(std::size_t child) const { return parents_[child]; }
  // The nearest first, and no more than the cap on depth.
  std::vector<std::size_t> ancestors(std::size_t child) const;
  // `children` and their ancestors, each after its parents. A link that closes a cycle is removed.
  std::vector<std::size_t> sort(const std::vector<std::size_t>& children);

 private:
  std::vector<std::vector<std::size_t>> parents_;
};

}  // namespace coremodels::rdf
