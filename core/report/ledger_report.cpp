#include "core/report/ledger_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/report/markdown.hpp"
#include "core/text/unicode.hpp"

namespace coremodels {
namespace {

std::map<Cause, std::vector<const Loss*>> by_cause(const Ledger& ledger) {
  std::map<Cause, std::vector<const Loss*>> groups;
  for (const Loss& loss : ledger) groups[loss.cause].push_back(&loss);
  return groups;
}

// The records of one code, and how many of them a summary lists.
struct CodeTally {
  Cause cause;
  std::vector<const Loss*> losses;
  std::size_t listed = 0;
};

std::vector<CodeTally> sections_of(const Ledger& ledger) {
  std::vector<CodeTally> sections;
  for (auto& [cause, losses] : by_cause(ledger)) sections.push_back({cause, std::move(losses)});
  std::ranges::stable_partition(sections, [](const CodeTally& section) { return changes_data(section.cause); });
  return sections;
}

// In turns, so that a common code does not crowd out a rare one. What changes data is served first.
void share_lines(std::vector<CodeTally>& sections) {
  constexpr std::size_t kScreen = 55;  // and the heading, the last line and a verdict, within 60
  constexpr std::size_t kMostOfOthers = 3;
  std::size_t room = kScreen - std::min(kScreen, sections.size());
  const auto serve = [&](std::size_t turns, const auto& is_wanted) {
    for (std::size_t turn = 0; turn < turns; ++turn) {
      for (CodeTally& section : sections) {
        if (room == 0 || section.listed == section.losses.size() || !is_wanted(section.cause)) continue;
        ++section.listed;
        --room;
      }
    }
  };
  serve(kScreen, [](Cause cause) { return changes_data(cause); });
  serve(kMostOfOthers, [](Cause cause) {
    return describe(cause).kind == LossKind::StructuralChange || describe(cause).kind == LossKind::NameChange;
  });
}

std::size_t count_edges(const Ledger& ledger) {
  return static_cast<std::size_t>(std::ranges::count_if(ledger, [](const Loss& loss) { return is_edge(loss.cause); }));
}

std::string edges_line(std::size_t count) {
  if (count == 0) return "";
  return fmt::format(
      "\n{} `edge-value` record(s), on U+0000, NaN, the infinities or years outside 1 to 9999, are listed "
      "only in JSON.\n",
      count);
}

}  // namespace

std::string ledger_summary(const Ledger& ledger, bool lists_all) {
  constexpr std::size_t kLongestExplanation = 200;
  if (ledger.empty()) return "Nothing was lost.\n";
  const auto on_data = std::ranges::count_if(ledger, [](const Loss& loss) { return changes_data(loss.cause); });
  std::string text = fmt::format("Ledger: {} record(s), {} of which change what data is valid{}.\n", ledger.size(),
                                 on_data, count_edges(ledger) > 0 ? ", edge values apart" : "");
  std::vector<CodeTally> sections = sections_of(ledger);
  share_lines(sections);
  std::size_t left_out = 0;
  for (const auto& [cause, losses, fitting] : sections) {
    const std::size_t listed = lists_all ? losses.size() : fitting;
    text += fmt::format("{} ({}): {}{}\n", describe(cause).code, name_of(describe(cause).kind), losses.size(),
                        listed > 0 && listed < losses.size() ? fmt::format(", the first {} listed", listed) : "");
    for (const Loss* loss : std::span(losses).first(listed)) {
      text +=
          fmt::format("  - {}: {}\n", printable(loss->path),
                      printable(lists_all ? loss->explanation : abbreviate(loss->explanation, kLongestExplanation)));
    }
    left_out += losses.size() - listed;
  }
  if (left_out > 0) text += fmt::format("{} record(s) are left out here. --verbose lists all.\n", left_out);
  return text;
}

std::string ledger_table(const Ledger& ledger) {
  if (ledger.empty()) return "Nothing was lost.\n";
  const std::size_t edges = count_edges(ledger);
  if (edges == ledger.size()) return edges_line(edges).substr(1);
  std::string text = markdown::table_head({"Kind", "Code", "Path", "Explanation"});
  for (const auto& [cause, losses] : by_cause(ledger)) {
    if (is_edge(cause)) continue;
    const CauseInfo& info = describe(cause);
    for (const Loss* loss : losses) {
      text += markdown::row({std::string(name_of(info.kind)), std::string(info.code), loss->path, loss->explanation});
    }
  }
  return text + edges_line(edges);
}

std::string ledger_sections(const Ledger& ledger) {
  Ledger on_data;
  Ledger others;
  for (const Loss& loss : ledger) (changes_data(describe(loss.cause).kind) ? on_data : others).push_back(loss);
  std::string text = "## What changes the data\n\n";
  text += on_data.empty() ? "Nothing: the target accepts the same data as the source.\n" : ledger_table(on_data);
  if (others.empty()) return text;
  return text + "\n## What else changes\n\n" +
         markdown::folded(fmt::format("{} record(s)", others.size()), ledger_table(others));
}

}  // namespace coremodels
