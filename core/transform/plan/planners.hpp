#pragma once

#include <string>

#include "core/net/anthropic.hpp"
#include "core/transform/plan/draft.hpp"
#include "core/transform/plan/matching.hpp"

// Three ways to fill a draft.
namespace coremodels {

// Matches against the hint what the draft does not mention yet.
void infer(Draft& draft, const MatchRules& rules);

// A mapping guide, in JSON or YAML.
void follow_guide(Draft& draft, const Source& guide, bool case_sensitive);

// Asks a model for a plan, and once more if the check refuses it. What it returns has been checked.
Plan propose(const Draft& draft, const std::string& guidance, const anthropic::Settings& settings);

}  // namespace coremodels
