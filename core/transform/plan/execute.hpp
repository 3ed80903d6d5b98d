#pragma once

#include <vector>

#include "core/transform/plan/check.hpp"
#include "core/transform/tally.hpp"

namespace coremodels {

// With no hint: the source with the plan's changes. It stays of its format where that can spell them.
Schema edit(const std::vector<Step>& steps, Schema source, Tally& tally);

// With a hint: the part of the hint that the plan writes, whose nodes stand in the ledger for their sources. What the
// hint has beyond that is added to `unmatched`.
Schema project(const std::vector<Step>& steps, const Sides& sides, Tally& tally, Ledger& unmatched);

// What both tell the tally of a step that drops, renames or transforms.
void account_for_step(const Step& step, Tally& tally);
// Removes the choices that no element is left in, and turns each use of these enums into text.
void tidy_after_plan(Schema& schema, const std::vector<TypeId>& enums_as_text, Tally& tally);

}  // namespace coremodels
