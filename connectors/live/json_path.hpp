#pragma once

#include <string>
#include <vector>

#include "core/text/value.hpp"
#include "formats/jsonschema/outline.hpp"

namespace coremodels::live {

// The plain part of JSONPath: `$.a.b`, `[0]`, `['a b']`, `[*]` and `.*`. The `$.` may be left out.
class JsonPath {
 public:
  explicit JsonPath(std::string_view text);

  std::vector<const Value*> select(const Value& root) const;
  const Value& first(const Value& root) const;  // null if there is none
  jsonschema::Outline follow(jsonschema::Outline outline) const;

 private:
  struct Step {
    std::string key;  // or an index
    bool is_wildcard;
  };
  std::vector<Step> steps_;
};

// The path of one member of the root, whatever its key holds.
std::string path_of_member(const std::string& key);

}  // namespace coremodels::live
