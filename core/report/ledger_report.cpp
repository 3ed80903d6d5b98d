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

}  // namespace

std::string ledger_summary(const Ledger& ledger) {
  constexpr std::size_t kShown = 8;
  if (ledger.empty()) return "Nothing was lost.\n";
  const auto on_data = std::count_if(ledger.begin(), ledger.end(),
                                     [](const Loss& loss) { return changes_data(describe(loss.cause).kind); });
  std::string text =
      fmt::format("Ledger: {} record(s), {} of which change what data is valid.\n", ledger.size(), on_data);
  for (const auto& [cause, losses] : by_cause(ledger)) {
    text += fmt::format("{} ({}): {}\n", describe(cause).code, name_of(describe(cause).kind), losses.size());
    for (std::size_t at = 0; at < std::min(losses.size(), kShown); ++at) {
      text +=
          fmt::format("  - {}: {}\n", printable(losses[at]->path), printable(abbreviate(losses[at]->explanation, 200)));
    }
    if (losses.size() > kShown)
      text += fmt::format("  … and {} more; --format json lists all\n", losses.size() - kShown);
  }
  return text;
}

std::string ledger_table(const Ledger& ledger) {
  if (ledger.empty()) return "Nothing was lost.\n";
  std::string text = markdown::table_head({"Kind", "Code", "Path", "Explanation"});
  for (const auto& [cause, losses] : by_cause(ledger)) {
    const CauseInfo& info = describe(cause);
    for (const Loss* loss : losses) {
      text += markdown::row({std::string(name_of(info.kind)), std::string(info.code), loss->path, loss->explanation});
    }
  }
  return text;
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
