#include "core/report/audit_markdown.hpp"

#include <fmt/core.h>

#include <span>

#include "core/audit/policy.hpp"
#include "core/compare/compare.hpp"
#include "core/report/markdown.hpp"
#include "core/report/mermaid.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels {
namespace {

constexpr std::size_t kLongestUnfolded = 15;
constexpr std::size_t kLongestCell = 400;
constexpr std::size_t kMostDrawn = 30;

std::string cell(std::string_view text) { return abbreviate(text, kLongestCell); }

std::string name_of(const Audit& audit) {
  return cell(audit.vendor == kDiffVendor ? audit.estate : audit.vendor + ":" + audit.estate);
}

// The findings of one estate or of several, the gravest first, for as long as there is room.
class Writer {
 public:
  Writer(std::span<const Audit> audits, std::string opening, std::size_t room)
      : audits_(audits), text_(std::move(opening)), room_(room) {}

  std::string run() {
    const std::string impact = examples_section() + impact_section();
    add_findings(Severity::Error, "Errors", impact.size());
    text_ += impact;
    add_findings(Severity::Warning, "Warnings", 0);
    add_findings(Severity::Info, "Info", 0);
    add_waived();
    if (left_out_ > 0)
      text_ +=
          fmt::format("\n{} more finding(s) were left out to fit a comment; `--format json` has all.\n", left_out_);
    return std::move(text_);
  }

 private:
  std::string subject_of(const Audit& audit, const Finding& finding) const {
    const bool names_vendor = audits_.size() > 1 && audit.vendor != kDiffVendor;
    return cell(names_vendor ? fmt::format("{} ({})", finding.subject(), audit.vendor) : finding.subject());
  }

  // `rows(add)` calls `add` with a maker of each row.
  void add_table(std::string_view title, std::size_t total, bool may_fold, const std::vector<std::string>& columns,
                 std::size_t reserved, const auto& rows) {
    if (total == 0) return;
    std::string table = markdown::table_head(columns);
    const std::size_t left_out_before = left_out_;
    rows([&](const auto& make_row) {
      const std::string row = left_out_ == 0 ? markdown::row(make_row()) : "";
      if (left_out_ > 0 || text_.size() + table.size() + row.size() + reserved > room_) {
        ++left_out_;
      } else {
        table += row;
      }
    });
    if (left_out_ - left_out_before == total) return;
    text_ += fmt::format("\n## {} ({})\n\n{}", title, total,
                         may_fold && total > kLongestUnfolded ? markdown::folded("Show", table) : table);
  }

  void add_findings(Severity severity, std::string_view title, std::size_t reserved) {
    std::size_t total = 0;
    for (const Audit& audit : audits_) total += audit.count(severity);
    add_table(title, total, severity != Severity::Error, {"Code", "Subject", "Finding", "Where"}, reserved,
              [&](const auto& add) {
                for (const Audit& audit : audits_) {
                  for (const Finding& finding : audit.findings) {
                    if (finding.severity == severity) add([&] { return cells_of(audit, finding); });
                  }
                }
              });
  }

  std::vector<std::string> cells_of(const Audit& audit, const Finding& finding) const {
    const Position& at = finding.position;
    return {std::string(finding.code), subject_of(audit, finding), abbreviate(text_of(finding), 2 * kLongestCell),
            at.line > 0 ? cell(fmt::format("{}:{}", at.file, at.line)) : ""};
  }

  void add_waived() {
    std::size_t total = 0;
    for (const Audit& audit : audits_) total += audit.waived.size();
    add_table("Waived", total, true, {"Code", "Subject", "Reason", "Until"}, 0, [&](const auto& add) {
      for (const Audit& audit : audits_) {
        for (const Waived& waived : audit.waived)
          add([&] {
            return std::vector{std::string(waived.finding.code), subject_of(audit, waived.finding), cell(waived.reason),
                               waived.until};
          });
      }
    });
  }

  std::string examples_section() const {
    constexpr std::size_t kMostShown = 10;
    std::string text;
    std::size_t shown = 0;
    for (const Audit& audit : audits_) {
      for (const Finding& finding : audit.findings) {
        if (finding.severity != Severity::Error || !finding.example || shown == kMostShown) continue;
        const bool is_old = finding.example->is_valid_before;
        const std::string entry =
            fmt::format("\n{}: the {} version accepts this, and the {} refuses it.\n\n{}",
                        markdown::text(subject_of(audit, finding)), is_old ? "old" : "new", is_old ? "new" : "old",
                        markdown::code_block(printable(compact_json(finding.example->value)) + "\n", "json"));
        if (text.size() + entry.size() > room_ / 8) continue;
        text += entry;
        ++shown;
      }
    }
    return text.empty() ? "" : "\n## Examples\n" + text;
  }

  std::string impact_section() const {
    mermaid::Flowchart chart(kMostDrawn);
    std::set<std::string> owners;
    for (const Audit& audit : audits_) {
      for (const Finding& finding : audit.findings) {
        if (finding.severity != Severity::Error || !finding.impact) continue;
        owners.insert(finding.impact->owners.begin(), finding.impact->owners.end());
        if (!chart.is_cut())
          chart.add(audit.drawn_as.empty() ? audit.vendor + ":" + audit.estate : audit.drawn_as, finding.subject(),
                    *finding.impact, Network::Direction::Downstream);
      }
    }
    if (chart.is_empty()) return "";
    const std::string named = markdown::text(cell(join({owners.begin(), owners.end()}, ", ")));
    return "\n## Impact\n\n" + (owners.empty() ? "" : "Owners that it reaches: " + named + ".\n\n") +
           markdown::code_block(chart.text(), "mermaid") +
           (chart.is_cut() ? "\nOnly the first part is drawn; `--format json` lists more.\n" : "");
  }

  std::span<const Audit> audits_;
  std::string text_;
  std::size_t room_;
  std::size_t left_out_ = 0;
};

}  // namespace

std::string text_of(const Finding& finding) {
  constexpr std::size_t kMostNamed = 5;
  std::string text = finding.message;
  if (!finding.detail.empty()) text += " " + finding.detail;
  std::vector<std::string> uses;
  for (std::size_t at = 0; at < std::min(finding.uses.size(), kMostNamed); ++at)
    uses.push_back(finding.uses[at].subject());
  if (!uses.empty()) {
    const std::size_t more = finding.uses.size() - uses.size();
    text += fmt::format(" {} {}{}.",
                        finding.direction.empty() ? "Used at:" : fmt::format("In the {} of:", finding.direction),
                        join(uses, ", "), more > 0 ? fmt::format(" and {} more", more) : "");
  }
  return finding.baseline.empty() ? text : fmt::format("Since {}: {}", finding.baseline, text);
}

std::size_t count_all(const std::vector<Audit>& audits, Severity severity) {
  std::size_t total = 0;
  for (const Audit& audit : audits) total += audit.count(severity);
  return total;
}

std::string headline(std::size_t errors, std::size_t warnings, std::size_t infos) {
  return fmt::format("{} **{} errors · {} warnings · {} info**",
                     errors > 0     ? "🔴"
                     : warnings > 0 ? "🟡"
                                    : "🟢",
                     errors, warnings, infos);
}

std::string to_markdown(const Audit& audit, std::size_t room) {
  const std::string title = audit.vendor == kDiffVendor ? "Schema Diff" : audit.vendor + " Schema Audit";
  std::string text = Writer({&audit, 1},
                            fmt::format("# {} — {}\n\n{}\n", title, markdown::text(cell(audit.estate)),
                                        headline(audit.count(Severity::Error), audit.count(Severity::Warning),
                                                 audit.count(Severity::Info))),
                            room)
                         .run();
  text += "\n## Coverage\n\n" + markdown::table_head({"Metric", "Value"});
  for (const auto& [label, value] : audit.metrics) text += markdown::row({label, value});
  return text;
}

std::string to_markdown(const std::vector<Audit>& audits) {
  using enum Severity;
  constexpr std::size_t kMostListed = 50;
  std::string opening =
      fmt::format("# Schema {}\n\n{}\n\n{}", !audits.empty() && audits.front().vendor == kDiffVendor ? "Diff" : "Audit",
                  headline(count_all(audits, Error), count_all(audits, Warning), count_all(audits, Info)),
                  markdown::table_head({"Estate", "Errors", "Warnings", "Info"}));
  for (const Audit& audit : std::span(audits).first(std::min(audits.size(), kMostListed))) {
    opening += markdown::row({name_of(audit), std::to_string(audit.count(Error)), std::to_string(audit.count(Warning)),
                              std::to_string(audit.count(Info))});
  }
  if (audits.size() > kMostListed) opening += fmt::format("\nAnd {} more estates.\n", audits.size() - kMostListed);
  return Writer(audits, std::move(opening), kRoomInComment).run();
}

}  // namespace coremodels
