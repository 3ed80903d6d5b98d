#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/text/value.hpp"

namespace coremodels {

enum class Origin : std::uint8_t { Inferred, Explicit, Ai };

// One step of a plan as it is written down: nothing in it is known to be right before `check_plan`.
struct Operation {
  enum class Kind : std::uint8_t { TypeMapping, ElementMapping, TaxonomyMapping, Drop };

  Kind kind;
  Origin origin = Origin::Inferred;
  std::vector<std::string> sources{};
  std::vector<std::string> targets{};
  std::string how{};  // by kind: the target's label, the transform's name, the treatment, or the reason

  std::string path{};  // in the guide or plan that it came from
  Span where{};
};

using Plan = std::vector<Operation>;

// What a TaxonomyMapping makes of an enum.
constexpr const char* kInlineEnum = "InlineEnum";
constexpr const char* kPlainText = "PlainText";

std::string_view name_of(Operation::Kind kind);
std::string_view name_of(Origin origin);

// {"operations": [...]}
Value to_json(const Plan& plan);
Plan read_operations(const Value& list);

// Types with their elements, then taxonomies, then drops.
void put_in_order(Plan& plan);

}  // namespace coremodels
