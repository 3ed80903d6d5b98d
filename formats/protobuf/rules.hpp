#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/schema.hpp"

namespace coremodels::protobuf {

// Which of the rules of `buf breaking` hold for a file.
struct Rules {
  // Those of a file or of a type, as `to_fact` left them among its facts. With none, the category FILE.
  static Rules among(const Facts& facts);
  static bool is_kept_in(const Fact& fact);
  // Whether it names a rule or a category.
  static bool knows(std::string_view name);

  Fact to_fact() const;
  bool has(std::string_view rule) const;

  std::vector<std::string> use{"FILE"};  // rules and categories
  std::vector<std::string> except{};     // likewise
  bool is_ignored = false;
  bool is_v1 = false;  // which lacks the rules on defaults and on deleted extensions
};

}  // namespace coremodels::protobuf
