#include "cli/mcp/ledger_page.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/transform/ledger.hpp"

namespace coremodels::mcp {

LedgerPage order_ledger(Value& result) {
  constexpr std::size_t kFewRecords = 2;
  Value* ledger = result.find(kLedgerKey);
  if (ledger == nullptr || !ledger->is_array()) return {};
  std::set<std::string_view> of_data;
  for (const CauseInfo& cause : all_causes()) {
    if (changes_data(cause.kind) && !is_edge(cause.cause)) of_data.insert(cause.code);
  }
  std::vector<Value>& records = ledger->edit_items();
  const auto others = std::stable_partition(
      records.begin(), records.end(), [&](const Value& record) { return of_data.contains(record["code"].text()); });
  std::map<std::string, std::size_t> counts;
  std::for_each(others, records.end(), [&](const Value& record) { ++counts[record["code"].text()]; });
  const auto rest = std::stable_partition(
      others, records.end(), [&](const Value& record) { return counts[record["code"].text()] <= kFewRecords; });
  LedgerPage page{static_cast<std::size_t>(rest - records.begin())};
  for (const auto& [code, count] : counts) {
    if (count > kFewRecords) page.counted.add(code, count);
  }
  return page;
}

}  // namespace coremodels::mcp
