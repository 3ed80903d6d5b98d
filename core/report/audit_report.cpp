#include "core/report/audit_report.hpp"

#include <map>
#include <set>

#include "core/compare/compare.hpp"
#include "core/graph/network.hpp"

namespace coremodels {
namespace {

constexpr std::size_t kMostUses = 100;

Value to_json(const Waived& waived) {
  Value json = to_json(waived.finding);
  json.add("reason", waived.reason);
  json.add("until", waived.until.empty() ? Value() : waived.until);
  return json;
}

Value document_of(const Audit& audit, std::string markdown) {
  Value metrics = Value::object();
  for (const auto& [label, value] : audit.metrics) metrics.add(label, value);
  Value findings = Value::array();
  std::map<std::string_view, std::size_t> histogram;
  std::set<std::string> drifted;
  for (const Finding& finding : audit.findings) {
    findings.push(to_json(finding));
    ++histogram[finding.code];
    if (finding.section == Section::Drift) drifted.insert(finding.subject());
  }
  Value codes = Value::object();
  for (const auto& [code, count] : histogram) codes.add(std::string(code), count);
  Value waived = Value::array();
  for (const Waived& one : audit.waived) waived.push(to_json(one));

  Value json;
  json.add("vendor", audit.vendor);
  json.add("projectName", audit.estate);
  json.add("errorCount", audit.count(Severity::Error));
  json.add("warningCount", audit.count(Severity::Warning));
  json.add("infoCount", audit.count(Severity::Info));
  json.add("metrics", std::move(metrics));
  json.add("findings", std::move(findings));
  json.add("codes", std::move(codes));
  json.add("waived", std::move(waived));
  json.add("driftedObjects", Value::strings({drifted.begin(), drifted.end()}));
  json.add("fingerprint", audit.fingerprint);
  json.add("lossiness", to_json(audit.lossiness, ""));
  json.add("fetchProblems", Value::strings(audit.fetch_problems));
  json.add("markdown", std::move(markdown));
  return json;
}

}  // namespace

Value to_json(const Finding& finding) {
  Value json;
  json.add("section", name_of(finding.section));
  json.add("severity", name_of(finding.severity));
  json.add("code", finding.code);
  json.add("subject", finding.subject());
  json.add("message", finding.message);
  json.add("detail", finding.detail.empty() ? Value() : finding.detail);
  json.add("dataset", finding.dataset);
  json.add("field", finding.field.empty() ? Value() : finding.field);
  if (finding.position.line > 0) {
    json.add("file", finding.position.file);
    json.add("line", finding.position.line);
  }
  if (!finding.before.empty() || !finding.after.empty()) {
    json.add("before", finding.before.empty() ? Value() : finding.before);
    json.add("after", finding.after.empty() ? Value() : finding.after);
  }
  if (!finding.direction.empty()) json.add("direction", finding.direction);
  for (std::size_t at = 0; at < std::min(finding.uses.size(), kMostUses); ++at)
    json.slot("uses").push(finding.uses[at].subject());
  if (finding.uses.size() > kMostUses || finding.uses.is_cut) json.add("usesTruncated", true);
  if (finding.example) {
    json.add("example", Value::object({{"value", finding.example->value},
                                       {"validUnder", finding.example->is_valid_before ? "old" : "new"}}));
  }
  if (!finding.baseline.empty()) json.add("baseline", finding.baseline);
  if (finding.impact) {
    Value subjects = Value::array();
    for (const Reached& reached : finding.impact->nodes) subjects.push(reached.subject);
    json.add("impact", std::move(subjects));
    const std::set<std::string>& owners = finding.impact->owners;
    if (!owners.empty()) json.add("owners", Value::strings({owners.begin(), owners.end()}));
    if (finding.impact->is_cut) json.add("impactTruncated", true);
  }
  return json;
}

Value to_json(const Audit& audit, std::size_t markdown_room) {
  return document_of(audit, to_markdown(audit, markdown_room));
}

Value to_json(const std::vector<Audit>& audits) {
  Value json;
  for (const auto& [key, severity] :
       {std::pair{"errorCount", Severity::Error}, {"warningCount", Severity::Warning}, {"infoCount", Severity::Info}})
    json.add(key, count_all(audits, severity));
  Value estates = Value::array();
  for (const Audit& audit : audits) estates.push(to_json(audit));
  json.add("estates", std::move(estates));
  json.add("markdown", to_markdown(audits));
  return json;
}

}  // namespace coremodels
