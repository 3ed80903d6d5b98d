#include "formats/linkml/hierarchy.hpp"

namespace coremodels::linkml {

const std::vector<std::size_t>& Hierarchy::ancestry_of(std::size_t heir, Span where) {
  std::vector<std::size_t>& ancestry = ancestries_[heir];
  if (!ancestry.empty()) return ancestry;
  ancestry.push_back(heir);
  std::unordered_set<std::size_t> seen{heir};
  for (std::vector<std::size_t> pending{heir}; !pending.empty();) {
    const std::size_t next = pending.back();
    pending.pop_back();
    for (const std::size_t parent : parents_[next]) {
      growth_.charge(1, where);
      if (!seen.insert(parent).second) continue;
      ancestry.push_back(parent);
      pending.push_back(parent);
    }
  }
  return ancestry;
}

bool Hierarchy::descends_from(std::size_t heir, std::size_t ancestor, Span where) {
  std::unordered_set<std::size_t>& ancestors = ancestor_sets_[heir];
  if (ancestors.empty()) {
    const std::vector<std::size_t>& ancestry = ancestry_of(heir, where);
    ancestors.insert(ancestry.begin(), ancestry.end());
  }
  return ancestors.contains(ancestor);
}

}  // namespace coremodels::linkml
