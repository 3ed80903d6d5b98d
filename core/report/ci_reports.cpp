#include "core/report/ci_reports.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "core/graph/network.hpp"
#include "core/report/audit_markdown.hpp"
#include "core/report/xml_text.hpp"
#include "core/text/digest.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

namespace fs = std::filesystem;

// With no repository around it, the working directory.
fs::path repository_root() {
  std::error_code ignored;
  for (fs::path folder = fs::current_path();; folder = folder.parent_path()) {
    if (fs::exists(folder / ".git", ignored)) return folder;
    if (folder == folder.root_path()) return fs::current_path();
  }
}

// CI systems look for a file from the root of the repository, wherever the step ran.
class Places {
 public:
  Position of(const Audit& audit, const Finding& finding) {
    Position place = finding.position.file.empty() ? Position{audit.file} : finding.position;
    if (!finding.folder.empty()) place.file = fs::path(finding.folder) / place.file;
    const auto [entry, is_new] = paths_.try_emplace(place.file);
    if (is_new) entry->second = from_root(place.file);
    return {entry->second, std::max(place.line, 1U), std::max(place.column, 1U)};
  }

 private:
  std::string from_root(const std::string& file) const {
    if (file.empty() || file.starts_with('<') || file.find("://") != std::string::npos) return file;
    std::error_code ignored;
    const fs::path inside = fs::weakly_canonical(fs::absolute(file), ignored).lexically_relative(root_);
    return !inside.empty() && *inside.begin() != ".." ? inside : fs::path(file).lexically_normal();
  }

  fs::path root_ = repository_root();
  std::map<std::string, std::string> paths_;
};

std::string line_of(const Finding& finding) {
  constexpr std::size_t kMostNamed = 10;
  std::string text = fmt::format("{}: {}", finding.subject(), text_of(finding));
  if (finding.impact && !finding.impact->nodes.empty()) {
    const std::vector<Reached>& nodes = finding.impact->nodes;
    std::vector<std::string> subjects;
    for (std::size_t at = 0; at < std::min(nodes.size(), kMostNamed); ++at) subjects.push_back(nodes[at].subject);
    text += fmt::format(" Reaches: {}{}.", join(subjects, ", "), nodes.size() > kMostNamed ? " and more" : "");
    const std::set<std::string>& owners = finding.impact->owners;
    if (!owners.empty()) text += fmt::format(" Owners: {}.", join({owners.begin(), owners.end()}, ", "));
  }
  return printable(text);
}

// The same from run to run wherever the lines move, and different for each finding.
class Identities {
 public:
  std::string of(const Audit& audit, const Finding& finding, const Position& place) {
    const std::string key = compact_json(Value::array({audit.vendor, place.file, finding.code, finding.subject()}));
    return digest32(key + std::to_string(seen_[key]++));
  }

 private:
  std::map<std::string, std::size_t> seen_;
};

std::string percent_encoded(std::string_view text, const auto& is_plain) {
  std::string result;
  for (const char letter : text)
    result += is_plain(letter) ? std::string(1, letter) : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
  return result;
}

const char* by_severity(Severity severity, const char* error, const char* warning, const char* info) {
  return severity == Severity::Error ? error : severity == Severity::Warning ? warning : info;
}

Value sarif_result(const Audit& audit, const Finding& finding, const Position& place, Identities& identities) {
  const std::string uri = percent_encoded(place.file, [](char letter) {
    return is_word_character(letter) || std::string_view("/.-~").find(letter) != std::string_view::npos;
  });
  // Square brackets would open a link there, and braces a placeholder.
  constexpr std::size_t kLongestMessage = 1000;  // so that the most results, compressed, stay under GitHub's 10 MB
  std::string message = abbreviate(line_of(finding), kLongestMessage);
  for (const auto& [from, to] : {std::pair{"\\", "\\\\"}, {"[", "\\["}, {"]", "\\]"}, {"{", "{{"}, {"}", "}}"}})
    message = replace_all(message, from, to);
  const Value location = Value::object(
      {{"physicalLocation",
        Value::object({{"artifactLocation", Value::object({{"uri", uri}})},
                       {"region", Value::object({{"startLine", place.line}, {"startColumn", place.column}})}})},
       {"logicalLocations", Value::array({Value::object({{"fullyQualifiedName", finding.subject()}})})}});
  return Value::object(
      {{"ruleId", finding.code},
       {"level", by_severity(finding.severity, "error", "warning", "note")},
       {"message", Value::object({{"text", message}})},
       {"locations", Value::array({location})},
       {"partialFingerprints", Value::object({{"coremodels/v1", identities.of(audit, finding, place)}})}});
}

std::string junit_case(const Finding& finding, const Position& place, const std::string& outcome) {
  return fmt::format("    <testcase classname=\"{}\" name=\"{}\" file=\"{}\" line=\"{}\">{}</testcase>\n", finding.code,
                     xml_text(finding.subject()), xml_text(place.file), place.line, outcome);
}

}  // namespace

std::string sarif_report(const std::vector<Audit>& audits) {
  constexpr std::size_t kMostResults = 25'000;  // GitHub refuses a run with more
  Places places;
  Identities identities;
  std::map<std::string_view, Section> codes;
  Value results = Value::array();
  std::size_t left_out = 0;
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Info}) {
    for (const Audit& audit : audits) {
      for (const Finding& finding : audit.findings) {
        if (finding.severity != severity) continue;
        if (results.items().size() == kMostResults) {
          ++left_out;
          continue;
        }
        codes.emplace(finding.code, finding.section);
        results.push(sarif_result(audit, finding, places.of(audit, finding), identities));
      }
    }
  }
  Value rules = Value::array();
  for (const auto& [code, section] : codes) {
    rules.push(Value::object(
        {{"id", code},
         {"shortDescription",
          Value::object({{"text", fmt::format("{}: {}", name_of(section), replace_all(code, "-", " "))}})}}));
  }
  Value run = Value::object(
      {{"tool", Value::object({{"driver", Value::object({{"name", "coremodels"}, {"rules", std::move(rules)}})}})},
       {"columnKind", "unicodeCodePoints"}});
  if (left_out > 0) {
    const std::string notice =
        fmt::format("{} more finding(s) were left out to fit; `--format json` has all.", left_out);
    run.slot("invocations")
        .push(Value::object({{"executionSuccessful", true},
                             {"toolExecutionNotifications",
                              Value::array({Value::object({{"message", Value::object({{"text", notice}})}})})}}));
  }
  run.add("results", std::move(results));
  Value log = Value::object({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}});
  log.slot("runs").push(std::move(run));
  return pretty_json(log);
}

std::string junit_report(const std::vector<Audit>& audits, std::optional<Severity> fail_on) {
  Places places;
  std::string suites;
  std::size_t all_tests = 0;
  std::size_t all_failures = 0;
  for (const Audit& audit : audits) {
    std::string cases;
    std::size_t failures = 0;
    for (const Finding& finding : audit.findings) {
      const bool fails = fail_on && finding.severity <= *fail_on;
      failures += fails ? 1U : 0U;
      const std::string text = xml_text(line_of(finding));
      cases += junit_case(
          finding, places.of(audit, finding),
          fails ? fmt::format(R"(<failure type="{}" message="{}">{}</failure>)", name_of(finding.severity), text, text)
                : fmt::format("<system-out>{}: {}</system-out>", name_of(finding.severity), text));
    }
    for (const Waived& waived : audit.waived)
      cases += junit_case(waived.finding, places.of(audit, waived.finding),
                          fmt::format(R"(<skipped message="{}"/>)", xml_text(waived.reason)));
    // Some readers take a report with no test for a failed run.
    if (cases.empty()) cases = "    <testcase classname=\"coremodels\" name=\"no findings\"/>\n";
    const std::size_t tests = std::max<std::size_t>(audit.findings.size() + audit.waived.size(), 1);
    suites += fmt::format(
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\">\n{}  </testsuite>\n",
        xml_text(audit.vendor + ":" + audit.estate), tests, failures, audit.waived.size(), cases);
    all_tests += tests;
    all_failures += failures;
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"coremodels\" tests=\"{}\" "
      "failures=\"{}\">\n{}</testsuites>\n",
      all_tests, all_failures, suites);
}

std::string github_annotations(const std::vector<Audit>& audits) {
  Places places;
  std::string text;
  for (const Audit& audit : audits) {
    for (const Finding& finding : audit.findings) {
      const Position place = places.of(audit, finding);
      text += fmt::format("::{} file={},line={},col={},title={}::{}\n",
                          by_severity(finding.severity, "error", "warning", "notice"),
                          percent_encoded(printable(place.file),
                                          [](char letter) { return letter != '%' && letter != ':' && letter != ','; }),
                          place.line, place.column, finding.code, replace_all(line_of(finding), "%", "%25"));
    }
  }
  return text;
}

std::string gitlab_code_quality(const std::vector<Audit>& audits) {
  Places places;
  Identities identities;
  Value issues = Value::array();
  for (const Audit& audit : audits) {
    for (const Finding& finding : audit.findings) {
      const Position place = places.of(audit, finding);
      issues.push(Value::object(
          {{"description", line_of(finding)},
           {"check_name", finding.code},
           {"fingerprint", identities.of(audit, finding, place)},
           {"severity", by_severity(finding.severity, "critical", "minor", "info")},
           {"location", Value::object({{"path", place.file}, {"lines", Value::object({{"begin", place.line}})}})}}));
    }
  }
  return pretty_json(issues);
}

}  // namespace coremodels
