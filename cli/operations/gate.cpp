#include "cli/operations/gate.hpp"

#include <algorithm>

#include "core/audit/evolution.hpp"
#include "core/model/subjects.hpp"
#include "core/report/audit_report.hpp"
#include "core/report/ci_reports.hpp"

namespace coremodels {

Report Gate::report_on(std::vector<Audit> audits, bool is_one_estate) const {
  Report report{is_one_estate ? to_json(audits.front(), markdown_room) : to_json(audits)};
  report.markdown = report.json["markdown"].text();
  report.gate_held = std::none_of(audits.begin(), audits.end(), [&](const Audit& audit) {
    return fail_on && !audit.findings.empty() && audit.findings.front().severity <= *fail_on;
  });
  report.in_other_format = [all = std::move(audits), threshold = fail_on](const std::string& format) {
    if (format == "sarif") return sarif_report(all);
    if (format == "junit") return junit_report(all, threshold);
    return format == "github" ? github_annotations(all) : gitlab_code_quality(all);
  };
  return report;
}

Reading Submission::read() const {
  return gather([this](const TakePiece& take) { return read(take); });
}

Reading Submission::read(const TakePiece& take) const {
  return read_estate(estate.connector, artifacts, [&](Estate piece) {
    for (const PrefixMap& map : maps) rename_prefix(piece, map.from, map.to);
    choose_rules(piece, rules);
    take(std::move(piece));
  });
}

}  // namespace coremodels
