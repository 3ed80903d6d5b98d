#include "core/model/lineage.hpp"

#include <algorithm>
#include <unordered_set>

#include "core/text/limits.hpp"

namespace coremodels {

std::vector<TypeId> parents_of(const Schema& schema, TypeId id) {
  std::vector<TypeId> parents;
  for (const Fact& fact : schema.types[id].facts) {
    for (const Shape& parent : fact.shapes) {
      if (fact.feature == Feature::Extends && schema.record_of(parent) != nullptr) parents.push_back(parent.target);
    }
  }
  return parents;
}

std::vector<TypeId> lineage_of(const Schema& schema, TypeId heir) {
  std::vector<TypeId> lineage;
  std::unordered_set<TypeId> seen;
  std::vector<std::pair<TypeId, bool>> pending{{heir, false}};
  while (!pending.empty()) {
    const auto [id, parents_are_done] = pending.back();
    pending.pop_back();
    if (parents_are_done) {
      lineage.push_back(id);
    } else if (seen.insert(id).second) {
      pending.emplace_back(id, true);
      const std::vector<TypeId> parents = parents_of(schema, id);
      std::for_each(parents.rbegin(), parents.rend(), [&](TypeId parent) { pending.emplace_back(parent, false); });
    }
  }
  return lineage;
}

std::vector<std::vector<TypeId>> heirs_by_ancestor(const Schema& schema) {
  std::vector<std::vector<TypeId>> heirs(schema.types.size());
  std::size_t growth = 0;
  for (TypeId id = 0; id < heirs.size(); ++id) {
    const std::vector<TypeId> lineage = lineage_of(schema, id);
    for (const TypeId ancestor : lineage) heirs[ancestor].push_back(id);
    growth += lineage.size() - 1;
    if (growth > kMaxGrowth) refuse_growth(schema.types[id].where);
  }
  return heirs;
}

}  // namespace coremodels
