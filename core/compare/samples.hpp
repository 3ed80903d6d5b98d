#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/compare/side.hpp"

namespace coremodels::comparison {

// Offers small values that are likely to be valid on one side, and lie on the edges of both. The caller checks them.
// Where it can choose, it takes what the other side accepts too, so that a refusal has one cause.
class Samples {
 public:
  using Visit = std::function<bool(const Value&)>;  // true ends the search, and is then returned
  struct Member {
    std::string name;
    std::optional<Value> value;  // none: it is to be absent
  };
  struct Item {
    std::size_t index;
    Value value;
  };

  Samples(Side& own, Side& other) : own_(own), other_(other) {}

  bool of_values(const Values& values, const Values& others, const Visit& visit);
  bool of_list(const Branch& list, const Branch* other, const std::optional<Item>& fixed, const Visit& visit);
  bool of_object(const Branch& object, const Branch* other, const std::optional<Member>& fixed, const Visit& visit);
  // One that neither declares, and that matches the pattern if there is one.
  std::string unused_name(const Branch& object, const Branch* other, const std::string& pattern,
                          std::size_t skipped = 0);

 private:
  bool of_scalar(const Branch& branch, const std::vector<const Branch*>& neighbours, const Visit& visit);
  // Up to `count` that are valid, and differ.
  std::vector<Value> valid(const Conjunction& shapes, const Conjunction& others, std::size_t count);
  std::vector<Value> valid_members(const Branch& object, const Branch* other, const std::string& name,
                                   std::size_t count);
  bool of_members(const Branch& object, const Branch* other, const std::vector<std::string>& names,
                  const std::optional<Member>& fixed, const Visit& visit);
  std::vector<std::string> optional_names(const Branch& object, const Branch* other, std::size_t count);

  Side& own_;
  Side& other_;
  std::map<std::tuple<const Values*, const Values*, std::size_t>, std::vector<Value>> valid_;
  int steps_left_ = 20'000;
  int depth_ = 0;
};

// For a number or text that lists no values; `neighbours` are the branches of that sort whose edges are of interest.
std::vector<Value> scalar_samples(Side& side, const Branch& branch, const std::vector<const Branch*>& neighbours);
// Text that the pattern is likely to match, with up to `extra` more characters than its shortest.
std::string spell_match(Side& side, const std::string& pattern, std::size_t extra);
// The counts on both sides of each limit of the branches, the smallest first.
std::vector<std::size_t> sizes_near_limits(const std::vector<const Branch*>& branches, std::size_t most);

}  // namespace coremodels::comparison
