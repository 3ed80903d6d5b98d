#pragma once

#include <functional>
#include <optional>
#include <unordered_set>
#include <vector>

#include "core/model/schema.hpp"
#include "core/transform/tally.hpp"

namespace coremodels::lowering {

// For a target with no references: which are written out in place, and which are cut. A reference is cut where it
// closes a cycle or nests too deep, and the largest shared types are cut until the copies fit a budget. Whatever is cut
// stands alone, so each field is written at least once. Nothing is copied: the schema must outlive this, unchanged.
class Inlining {
 public:
  // `root` and the `pinned` types stand alone, as do those that nothing uses.
  Inlining(const Schema& schema, std::optional<TypeId> root, const std::vector<TypeId>& pinned = {});

  // Whether the encoder is to write the reference's target here. The tally learns of a cut, and of a name that is lost.
  bool enter(const Shape& reference, Tally& tally);

  // Calls `write` on the root, on the other types that stand alone, and then on each named one that was never entered.
  void for_each_standalone(const std::function<void(TypeId)>& write);

 private:
  struct Use {
    const Shape* reference;
    std::size_t depth;
  };
  struct Vertex {
    std::vector<Use> uses;   // the references in this type
    std::size_t weight = 0;  // about the bytes that it takes without them
    std::size_t users = 0;
    bool is_pinned = false;
    bool stands_alone = false;
    bool is_written = false;
  };

  void survey(const Shape& shape, std::size_t depth, Vertex& vertex);
  void survey(const Facts& facts, std::size_t depth, Vertex& vertex);
  void survey(TypeId id);
  void cut_cycles();
  std::size_t cut_heavier_than(std::size_t limit);

  const Schema& schema_;
  std::optional<TypeId> root_;
  std::vector<Vertex> vertices_;
  std::vector<TypeId> used_first_;  // each type after those that it holds
  std::unordered_set<const Shape*> recursive_;
  std::unordered_set<const Shape*> oversized_;
};

}  // namespace coremodels::lowering
