#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/compare/compare.hpp"
#include "core/compare/digests.hpp"

namespace coremodels {

using ReportChange = std::function<Change&(Change::Kind, std::string detail)>;

// The values allowed, each as JSON; none where the set is not closed.
using ValueSet = std::optional<std::vector<std::string>>;
void compare_value_sets(const ValueSet& before, const ValueSet& after, const ReportChange& report);

// Compares all but allowed values, open content and what a pattern of names holds, which go with the shapes. What no
// rule knows is reported as a changed definition.
void compare_facts(const Facts& before, const Digests& old_digests, const Facts& after, const Digests& new_digests,
                   const ReportChange& report);

}  // namespace coremodels
