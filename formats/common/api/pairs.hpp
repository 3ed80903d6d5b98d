#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "core/compare/change.hpp"

namespace coremodels::api {

// The things of two lists, paired in passes. One that no pass has paired stands beside a null.
template <class Thing>
class Pairs {
 public:
  using Pair = Versions<const Thing*>;

  Pairs(const std::vector<Thing>& before, const std::vector<Thing>& after) {
    for (const Thing& thing : after) pairs_.push_back({nullptr, &thing});
    for (const Thing& thing : before) pairs_.push_back({&thing, nullptr});
  }

  // Those of one key, in their order. An empty key is none.
  Pairs& by(auto key_of) {
    std::multimap<std::string, Pair*> waiting;
    for (Pair& pair : pairs_) {
      if (pair.before != nullptr && pair.after != nullptr) continue;
      std::string key = key_of(*(pair.before != nullptr ? pair.before : pair.after));
      if (key.empty()) continue;
      if (pair.before == nullptr) {
        waiting.emplace(std::move(key), &pair);
      } else if (const auto first = waiting.lower_bound(key); first != waiting.end() && first->first == key) {
        waiting.extract(first).mapped()->before = std::exchange(pair.before, nullptr);
      }
    }
    std::erase_if(pairs_, [](const Pair& pair) { return pair.before == nullptr && pair.after == nullptr; });
    return *this;
  }

  // Each that is left of the old ones, with the first new one that serves for it. That may serve several.
  Pairs& by_cover(auto serves) {
    for (Pair& lost : pairs_) {
      if (lost.after != nullptr) continue;
      const Pair* found = find_where(
          pairs_, [&](const Pair& pair) { return pair.after != nullptr && serves(*pair.after, *lost.before); });
      if (found != nullptr) covers_.push_back(lost.after = found->after);
    }
    std::erase_if(pairs_, [&](const Pair& pair) {
      return pair.before == nullptr && std::ranges::count(covers_, pair.after) > 0;
    });
    return *this;
  }

  auto begin() const { return pairs_.begin(); }
  auto end() const { return pairs_.end(); }

 private:
  std::vector<Pair> pairs_;  // the new ones first
  std::vector<const Thing*> covers_;
};

}  // namespace coremodels::api
