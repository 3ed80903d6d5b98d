#pragma once

#include <cstddef>

#include "core/text/source.hpp"

namespace coremodels {

constexpr std::size_t kMaxInputBytes = std::size_t{512} << 20U;
constexpr int kMaxDepth = 1000;
// A level of a schema takes up to four in the JSON that the graph stores.
constexpr int kMaxStoredDepth = 4 * kMaxDepth + 10;
// How many nodes YAML aliases, or flattening a schema, may add to what the file spells out.
constexpr std::size_t kMaxGrowth = 2'000'000;

[[noreturn]] void refuse_nesting(Span where);
[[noreturn]] void refuse_growth(Span where);

// Counts the nodes that flattening adds, and refuses those past the cap.
class GrowthBudget {
 public:
  void charge(std::size_t nodes, Span where) {
    spent_ += nodes;
    if (spent_ > kMaxGrowth) refuse_growth(where);
  }

 private:
  std::size_t spent_ = 0;
};

// Counts one level of a recursion for as long as it lives, and refuses the level past the cap.
class DepthGuard {
 public:
  DepthGuard(int& depth, Span where) : depth_(depth) {
    if (depth_ >= kMaxDepth) refuse_nesting(where);
    ++depth_;
  }
  ~DepthGuard() { --depth_; }
  DepthGuard(const DepthGuard&) = delete;
  DepthGuard& operator=(const DepthGuard&) = delete;

 private:
  int& depth_;
};

}  // namespace coremodels
