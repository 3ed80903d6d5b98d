#include "core/model/ancestry.hpp"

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

std::vector<TypeId> ancestry_of(const Schema& schema, TypeId heir) {
  std::vector<TypeId> ancestry;
  std::unordered_set<TypeId> seen;
  std::vector<std::pair<TypeId, bool>> pending{{heir, false}};
  while (!pending.empty()) {
    const auto [id, parents_are_done] = pending.back();
    pending.pop_back();
    if (parents_are_done) {
      ancestry.push_back(id);
    } else if (seen.insert(id).second) {
      pending.emplace_back(id, true);
      const std::vector<TypeId> parents = parents_of(schema, id);
      std::for_each(parents.rbegin(), parents.rend(), [&](TypeId parent) { pending.emplace_back(parent, false); });
    }
  }
  return ancestry;
}

std::vector<std::vector<TypeId>> heirs_by_ancestor(const Schema& schema) {
  std::vector<std::vector<TypeId>> heirs(schema.types.size());
  GrowthBudget growth;
  for (TypeId id = 0; id < heirs.size(); ++id) {
    const std::vector<TypeId> ancestry = ancestry_of(schema, id);
    for (const TypeId ancestor : ancestry) heirs[ancestor].push_back(id);
    growth.charge(ancestry.size() - 1, schema.types[id].where);
  }
  return heirs;
}

}  // namespace coremodels
