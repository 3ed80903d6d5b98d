#pragma once

#include <optional>
#include <vector>

#include "cli/operations/project.hpp"
#include "cli/operations/report.hpp"

namespace coremodels {

struct AuditOptions {
  std::optional<Severity> fail_on = Severity::Error;  // and anything graver; none: never
  bool allow_no_baseline = false;
};

Report import_estate(GraphChoice graph, const EstateName& estate, const std::vector<Artifact>& artifacts, bool dry_run);
Report audit_estate(const GraphChoice& graph, const EstateName& estate, const std::vector<Artifact>& artifacts,
                    const AuditOptions& options);
// `from` names an estate, or is empty.
Generated generate_for(const GraphChoice& graph, const std::string& vendor, const std::string& from);
Value to_json(const Generated& generated, const std::string& vendor);
Report estate_status(const GraphChoice& graph, const EstateName& estate);
// The connectors, and the estates of the project.
Report overall_status(const GraphChoice& graph);

}  // namespace coremodels
