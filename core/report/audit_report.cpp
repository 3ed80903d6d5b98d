#include "core/report/audit_report.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "core/report/markdown.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

// A comment holds 65,536 characters. Bytes are counted, which are never fewer, and room is left for the last lines.
constexpr std::size_t kLongestReport = 64'000;
constexpr std::size_t kLongestUnfolded = 15;
constexpr std::size_t kLongestCell = 400;

std::string finding_row(const Finding& finding) {
  const std::string what = finding.detail.empty() ? finding.message : finding.message + " " + finding.detail;
  const Position& at = finding.position;
  return markdown::row({std::string(finding.code), abbreviate(finding.subject(), kLongestCell),
                        abbreviate(what, kLongestCell), at.line > 0 ? fmt::format("{}:{}", at.file, at.line) : ""});
}

// Returns how many findings fitted.
std::size_t add_section(const Audit& audit, Severity severity, std::string_view title, std::string& text) {
  const std::size_t total = audit.count(severity);
  if (total == 0) return 0;
  const bool is_folded = severity != Severity::Error && total > kLongestUnfolded;
  text += fmt::format("\n## {} ({})\n\n", title, total);
  if (is_folded) text += "<details><summary>Show</summary>\n\n";
  text += markdown::table_head({"Code", "Subject", "Finding", "Where"});
  std::size_t shown = 0;
  for (const Finding& finding : audit.findings) {
    if (finding.severity != severity) continue;
    const std::string row = finding_row(finding);
    if (text.size() + row.size() > kLongestReport) break;
    text += row;
    ++shown;
  }
  if (is_folded) text += "\n</details>\n";
  return shown;
}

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
  return json;
}

}  // namespace

std::string to_markdown(const Audit& audit) {
  const std::size_t errors = audit.count(Severity::Error);
  const std::size_t warnings = audit.count(Severity::Warning);
  std::string text = fmt::format("# {} Schema Audit — {}\n\n{} **{} errors · {} warnings · {} info**\n", audit.vendor,
                                 markdown::text(abbreviate(audit.estate, kLongestCell)),
                                 errors > 0     ? "🔴"
                                 : warnings > 0 ? "🟡"
                                                : "🟢",
                                 errors, warnings, audit.count(Severity::Info));
  std::size_t shown = add_section(audit, Severity::Error, "Errors", text);
  if (shown == errors) shown += add_section(audit, Severity::Warning, "Warnings", text);
  if (shown == errors + warnings) shown += add_section(audit, Severity::Info, "Info", text);
  if (shown < audit.findings.size()) {
    text += fmt::format("\n{} more finding(s) were left out to fit a comment; `--format json` has all.\n",
                        audit.findings.size() - shown);
  }
  text += "\n## Coverage\n\n" + markdown::table_head({"Metric", "Value"});
  for (const auto& [label, value] : audit.metrics) text += markdown::row({label, value});
  return text;
}

Value to_json(const Audit& audit) {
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

  Value json;
  json.add("vendor", audit.vendor);
  json.add("projectName", audit.estate);
  json.add("errorCount", audit.count(Severity::Error));
  json.add("warningCount", audit.count(Severity::Warning));
  json.add("infoCount", audit.count(Severity::Info));
  json.add("metrics", std::move(metrics));
  json.add("findings", std::move(findings));
  json.add("codes", std::move(codes));
  json.add("waived", Value::array());
  json.add("driftedObjects", Value::strings({drifted.begin(), drifted.end()}));
  json.add("fingerprint", audit.fingerprint);
  json.add("lossiness", to_json(audit.lossiness, ""));
  json.add("fetchProblems", Value::array());
  json.add("markdown", to_markdown(audit));
  return json;
}

}  // namespace coremodels
