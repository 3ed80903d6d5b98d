#include "core/transform/lowering/inlining.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace coremodels::lowering {
namespace {

constexpr std::size_t kElementWeight = 64;
constexpr std::size_t kNodeWeight = 16;
// The copies may add this much, and as much again as the schema weighs.
constexpr std::size_t kFreeGrowth = std::size_t{512} << 10U;
// Validators and YAML readers recurse several frames for each level.
constexpr std::size_t kDeepest = 32;

}  // namespace

Inlining::Inlining(const Schema& schema, std::optional<TypeId> root, const std::vector<TypeId>& pinned)
    : schema_(schema), root_(root), vertices_(schema.types.size()) {
  std::size_t own_weight = 0;
  for (TypeId id = 0; id < vertices_.size(); ++id) {
    survey(id);
    own_weight += vertices_[id].weight;
  }
  for (TypeId id = 0; id < vertices_.size(); ++id) {
    vertices_[id].is_pinned = id == root || (vertices_[id].users == 0 && !schema.types[id].anonymous);
  }
  for (const TypeId id : pinned) vertices_[id].is_pinned = true;
  cut_cycles();
  const std::size_t budget = 2 * own_weight + kFreeGrowth;
  std::size_t limit = budget;
  while (cut_heavier_than(limit) > budget && limit > 0) limit /= 2;
}

void Inlining::survey(const Shape& shape, std::size_t depth, Vertex& vertex) {
  vertex.weight += kNodeWeight;
  if (shape.is(Shape::Kind::Reference)) {
    vertex.uses.push_back({&shape, depth});
    ++vertices_[shape.target].users;
  }
  for (const Shape& member : shape.members) survey(member, depth + 1, vertex);
  survey(shape.facts, depth, vertex);
}

void Inlining::survey(const Facts& facts, std::size_t depth, Vertex& vertex) {
  for (const Fact& fact : facts) {
    vertex.weight += fact.value.text().size() + kNodeWeight * (1 + fact.value.items().size());
    if (!fact.is_constraint() || fact.feature == Feature::ForeignKey) continue;
    for (const Shape& shape : fact.shapes) survey(shape, depth + 1, vertex);
  }
}

void Inlining::survey(TypeId id) {
  const Type& type = schema_.types[id];
  Vertex& vertex = vertices_[id];
  vertex.weight = kNodeWeight;
  if (type.is(Type::Kind::Alias)) survey(type.aliased, 1, vertex);
  for (const Element& element : type.elements) {
    vertex.weight += kElementWeight + element.name.size();
    survey(element.shape, 1, vertex);
    survey(element.facts, 1, vertex);
  }
  for (const Term& term : type.terms) {
    vertex.weight += kNodeWeight + term.name.size();
    survey(term.facts, 1, vertex);
  }
  survey(type.facts, 0, vertex);
}

// Depth first from the types that stand alone anyway, so that a cycle is cut where it returns to one of those.
void Inlining::cut_cycles() {
  enum class Progress : std::uint8_t { Pending, Active, Done };
  std::vector<Progress> progress(vertices_.size());
  std::vector<std::pair<TypeId, std::size_t>> path;  // a type, and its next use
  const auto visit = [&](TypeId id) {
    if (progress[id] != Progress::Pending) return;
    progress[id] = Progress::Active;
    path.emplace_back(id, 0);
  };
  std::vector<TypeId> starts(vertices_.size());
  for (TypeId id = 0; id < starts.size(); ++id) starts[id] = id;
  const auto rank = [&](TypeId id) {
    return std::tuple(id != root_, !vertices_[id].is_pinned, schema_.types[id].anonymous);
  };
  std::ranges::stable_sort(starts, [&](TypeId a, TypeId b) { return rank(a) < rank(b); });
  for (const TypeId start : starts) {
    visit(start);
    while (!path.empty()) {
      auto& [id, next] = path.back();
      if (next == vertices_[id].uses.size()) {
        progress[id] = Progress::Done;
        used_first_.push_back(id);
        path.pop_back();
        continue;
      }
      const Shape* reference = vertices_[id].uses[next++].reference;
      if (progress[reference->target] == Progress::Active) recursive_.insert(reference);
      visit(reference->target);
    }
  }
}

// Returns the weight of the whole output.
std::size_t Inlining::cut_heavier_than(std::size_t limit) {
  oversized_.clear();
  for (Vertex& vertex : vertices_) vertex.stands_alone = vertex.is_pinned;
  for (const Shape* reference : recursive_) vertices_[reference->target].stands_alone = true;
  std::vector<std::size_t> weights(vertices_.size());
  std::vector<std::size_t> heights(vertices_.size());
  for (const TypeId id : used_first_) {
    weights[id] = vertices_[id].weight;
    for (const auto& [reference, depth] : vertices_[id].uses) {
      if (recursive_.contains(reference)) continue;
      const TypeId target = reference->target;
      Vertex& used = vertices_[target];
      const bool is_copy = used.users > 1 || used.is_pinned;
      if ((is_copy && weights[target] > limit) || (heights[target] > 0 && depth + heights[target] > kDeepest)) {
        oversized_.insert(reference);
        used.stands_alone = true;
      } else {
        weights[id] += weights[target];
        heights[id] = std::max(heights[id], depth + heights[target]);
      }
    }
  }
  std::size_t total = 0;
  for (TypeId id = 0; id < weights.size(); ++id) total += vertices_[id].stands_alone ? weights[id] : 0;
  return total;
}

bool Inlining::enter(const Shape& reference, Tally& tally) {
  const Type& type = schema_.types[reference.target];
  const bool recurs = recursive_.contains(&reference);
  if (recurs || oversized_.contains(&reference)) {
    tally.note(
        reference, type.is(Type::Kind::Taxonomy) ? Cause::EnumNotEnforced : Cause::RecursionCut,
        fmt::format("{} has no references, and {} {}, so it is defined apart and not checked here.", tally.target(),
                    type.name, recurs ? "holds itself" : "is too large to write out at each use"));
    return false;
  }
  Vertex& vertex = vertices_[reference.target];
  if (!std::exchange(vertex.is_written, true) && !vertex.stands_alone && !type.anonymous) {
    tally.note(type, Cause::TypeInlined,
               fmt::format("{} has no shared types, so this one is written out where it is used.", tally.target()));
  }
  return true;
}

void Inlining::for_each_standalone(const std::function<void(TypeId)>& write) {
  if (root_) write(*root_);
  for (TypeId id = 0; id < vertices_.size(); ++id) {
    if (vertices_[id].stands_alone && id != root_) write(id);
  }
  // Users first, so that what they hold is not written a second time.
  for (const TypeId id : std::views::reverse(used_first_)) {
    const Vertex& vertex = vertices_[id];
    if (!vertex.stands_alone && !vertex.is_written && !schema_.types[id].anonymous) write(id);
  }
}

}  // namespace coremodels::lowering
