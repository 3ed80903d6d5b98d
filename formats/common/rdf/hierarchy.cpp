#include "formats/common/rdf/hierarchy.hpp"

#include <cstdint>
#include <unordered_set>
#include <utility>

#include "core/text/limits.hpp"

namespace coremodels::rdf {

std::vector<std::size_t> Hierarchy::ancestors(std::size_t child) const {
  std::vector<std::size_t> found{child};
  std::unordered_set<std::size_t> seen{child};
  for (std::size_t at = 0; at < found.size(); ++at) {
    for (const std::size_t parent : parents_[found[at]]) {
      if (found.size() > kMaxDepth) break;
      if (seen.insert(parent).second) found.push_back(parent);
    }
  }
  found.erase(found.begin());
  return found;
}

std::vector<std::size_t> Hierarchy::sort(const std::vector<std::size_t>& children) {
  enum class Progress : std::uint8_t { Pending, Active, Done };
  std::vector<Progress> progress(parents_.size());
  std::vector<std::size_t> order;
  std::vector<std::pair<std::size_t, bool>> pending;
  for (std::size_t at = children.size(); at-- > 0;) pending.emplace_back(children[at], false);
  while (!pending.empty()) {
    const auto [id, parents_are_done] = pending.back();
    pending.pop_back();
    if (parents_are_done) {
      progress[id] = Progress::Done;
      order.push_back(id);
    } else if (progress[id] == Progress::Pending) {
      progress[id] = Progress::Active;
      pending.emplace_back(id, true);
      std::erase_if(parents_[id], [&](std::size_t parent) { return progress[parent] == Progress::Active; });
      for (const std::size_t parent : parents_[id]) pending.emplace_back(parent, false);
    }
  }
  return order;
}

}  // namespace coremodels::rdf
