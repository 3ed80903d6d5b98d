#pragma once

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/digest.hpp"
#include "core/text/source.hpp"

namespace coremodels {

// The records of one project, estate and dataset. A line at the top of the file lists it, and its seal stands among
// its own lines, so a branch changes no line of a block that it does not touch.
using BlockName = std::array<std::string_view, 3>;
class SealedBlock {
 public:
  bool has_keys() const { return !in_order_.empty(); }
  bool has(std::string_view key) const { return std::ranges::binary_search(in_order_, key) || others_.contains(key); }

  // Whether it is new.
  bool add(std::string_view key) {
    if (has_keys() && key <= in_order_.back()) return !has(key) && others_.insert(key).second;
    in_order_.push_back(key);
    return true;
  }

  // Of the keys and not the values, so that changes to two of them still merge.
  std::string digest() const {
    std::vector<std::string_view> keys;
    std::ranges::merge(in_order_, others_, std::back_inserter(keys));
    std::string text;
    for (const std::string_view key : keys) text.append(text.empty() ? "" : "\n").append(key);
    return digest16(text);
  }

  std::string seal;
  bool is_listed = false;
  Span where;

 private:
  std::vector<std::string_view> in_order_;
  std::set<std::string_view> others_;
};

}  // namespace coremodels
