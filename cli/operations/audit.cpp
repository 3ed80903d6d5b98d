#include "cli/operations/govern.hpp"
#include "core/report/audit_report.hpp"

namespace coremodels {

Report audit_estate(const GraphChoice& graph, const EstateName& estate, const std::vector<Artifact>& artifacts,
                    const AuditOptions& options) {
  Reading fresh = read_estate(estate.connector, artifacts);
  GovernedEstate governed = Project(graph, Graph::Access::Read).load(estate, fresh.name);
  const Audit result = audit(estate.connector, std::move(governed), std::move(fresh), options.allow_no_baseline);
  Report report{to_json(result)};
  report.markdown = report.json["markdown"].text();
  report.gate_held = !options.fail_on || result.findings.empty() || result.findings.front().severity > *options.fail_on;
  return report;
}

}  // namespace coremodels
