#pragma once

#include <string>
#include <vector>

#include "cli/operations/configuration.hpp"

// The operations on estates as wholes.
namespace coremodels {

Write import_estate(GraphChoice graph, const Submission& submission, bool dry_run);

struct Acceptance {
  std::vector<std::string> subjects;  // none: all that differ
  std::string reason;
  bool dry_run = false;
};
Write accept_changes(const GraphChoice& graph, const Submission& submission, Acceptance acceptance);

Write reconcile_estates(const GraphChoice& graph, const EstateName& a, const EstateName& b,
                        const std::vector<PrefixMap>& maps, bool dry_run);
// All in one write. The result lists that of each pair.
Write reconcile_estates(const GraphChoice& graph, const std::vector<EstatePair>& pairs, bool dry_run);

// `from` names an estate, or is empty.
Generated generate_for(const GraphChoice& graph, const std::string& vendor, const std::string& from);
Value to_json(const Generated& generated, const std::string& vendor);

Report estate_status(const GraphChoice& graph, const EstateName& estate);
// The connectors, and the estates of the project.
Report overall_status(const GraphChoice& graph);
Report estate_history(const GraphChoice& graph, const EstateName& estate);
std::string estate_badge(const GraphChoice& graph, const EstateName& estate);

}  // namespace coremodels
