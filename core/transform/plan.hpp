#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "core/model/schema.hpp"

namespace coremodels {

// The id of each type and element of a numbered schema. An element's is its type's, then its own name in Pascal case.
using PlanIds = std::unordered_map<NodeId, std::string>;
PlanIds assign_plan_ids(const Schema& schema);

struct Operation {
  enum class Kind : std::uint8_t { TypeMapping, ElementMapping, TaxonomyMapping, Drop };

  Kind kind;
  NodeId source;
  std::string target_label{};
};

using Plan = std::vector<Operation>;

// Maps each type to itself. With `roots`, those and what they reach are mapped and the rest dropped; a schema that
// stays in its format also keeps what encloses them, and its extensions.
Plan straight_plan(const Schema& source, const std::vector<TypeId>& roots, bool stays_in_format);
Schema execute(const Plan& plan, const Schema& source, const std::vector<TypeId>& roots);
Value to_json(const Plan& plan, const PlanIds& ids);

// By simple or qualified name.
TypeId find_type(const Schema& schema, const std::string& name);

}  // namespace coremodels
