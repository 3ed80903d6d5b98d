#pragma once

#include <string>
#include <vector>

#include "core/transform/plan/catalogue.hpp"
#include "core/transform/plan/plan.hpp"
#include "core/transform/plan/transforms.hpp"

namespace coremodels {

// What a plan maps between.
struct Sides {
  const Catalogue& source;
  const Catalogue* hint = nullptr;  // without one, target ids name new things
};

// An operation that has been checked.
struct Step {
  Operation::Kind kind() const { return operation->kind; }
  const Entry& source() const { return *sources.front(); }
  // Whether, with no hint, it leaves its source as it is.
  bool changes_nothing() const;

  const Operation* operation = nullptr;
  std::vector<const Entry*> sources;
  std::vector<const Entry*> targets;  // in the hint
  std::vector<std::string> names;     // of the targets
  const Transform* transform = nullptr;
};

// The one check of every plan, whoever made it. The steps point into the plan and the catalogues.
std::vector<Step> check_plan(const Plan& plan, const Sides& sides);

// Whether data cannot be written under the hint without a value for this element.
bool needs_source(const Element& target);

}  // namespace coremodels
