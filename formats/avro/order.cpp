#include "formats/avro/order.hpp"

#include <algorithm>
#include <numeric>

#include "core/model/walk.hpp"

namespace coremodels::avro {

std::vector<TypeId> definition_order(const Schema& schema) {
  const std::vector<std::size_t> uses = count_references(schema);
  const std::optional<TypeId> main = main_type(schema);
  std::vector<TypeId> outer_first(schema.types.size());
  std::iota(outer_first.begin(), outer_first.end(), 0);
  const auto rank = [&](TypeId id) { return id == main ? 0 : uses[id] == 0 ? 1 : 2; };
  std::ranges::stable_sort(outer_first, [&](TypeId a, TypeId b) { return rank(a) < rank(b); });

  struct Visit {
    TypeId type;
    std::vector<TypeId> used;
    std::size_t next = 0;
  };
  std::vector<Visit> path;
  std::vector<bool> seen(schema.types.size());
  std::vector<TypeId> inner_first;
  std::size_t deepest = 0;
  const auto enter = [&](TypeId id) {
    if (seen[id]) return;
    seen[id] = true;
    path.push_back({id, references_of(schema.types[id])});
    deepest = std::max(deepest, path.size());
  };
  for (const TypeId start : outer_first) {
    for (enter(start); !path.empty();) {
      Visit& visit = path.back();
      if (visit.next < visit.used.size()) {
        enter(visit.used[visit.next++]);
      } else {
        inner_first.push_back(visit.type);
        path.pop_back();
      }
    }
  }
  return deepest < kDeepestNesting ? outer_first : inner_first;
}

}  // namespace coremodels::avro
