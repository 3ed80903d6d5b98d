#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/compare/change.hpp"

namespace coremodels::protobuf {

struct Break {
  std::vector<std::string>
      rules{};  // buf's names for all that the change breaks; empty for a break that it has no rule for
  std::string_view advice = "Existing clients depend on it; restore it.";
};

// Takes a change between spelled-out declarations, and rewords it in protobuf's terms. None for one that only follows
// from another. `owner` is the type that it stands in, if any.
std::optional<Break> break_of(Change& change, const Type* owner);

}  // namespace coremodels::protobuf
