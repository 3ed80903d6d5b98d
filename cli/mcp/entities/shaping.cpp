#include "cli/mcp/entities/shaping.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/mcp/schemas.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"

namespace coremodels::mcp {
namespace {

using namespace schema;

constexpr std::int64_t kMostRows = 100'000;
constexpr std::size_t kLongestText = 200;
constexpr std::size_t kRoomForCounts = 500;

std::size_t offset_in(const Value& params) {
  const std::string& cursor = params["cursor"].text();
  const std::optional<std::size_t> offset = cursor.empty() ? 0 : parse_count(cursor);
  if (!offset) throw InputError("The cursor is none that this tool gave. Pass the last reply's meta.cursor.");
  return *offset;
}

}  // namespace

Selection::Selection(const Call& call, const Fields& fields, const Value& paths) {
  for (const Value& path : call["select_fields"].items()) paths_.push_back(split(path.text(), '.'));
  if (paths_.empty()) paths_ = collect(paths.items(), &Value::texts);
  keeps_ = !paths_.empty();
  if (!keeps_) {
    for (const Value& path : call["exclude_fields"].items()) paths_.push_back(split(path.text(), '.'));
  }
  for (const Path& path : paths_) fields.require_known(path);
}

bool Selection::asks_for(const std::string& top_field) const {
  return std::ranges::any_of(
      paths_, [&](const Path& path) { return path.front() == top_field && (keeps_ || path.size() > 1); });
}

void Selection::apply(Value& record) const {
  if (!unwanted_.empty()) record.erase(unwanted_);
  keeps_ ? keep_only(record, paths_) : remove_all(record, paths_);
  remove_empty_members(record);
}

void Matches::offer(Value record) {
  if (!query_.matches(record)) return;
  ++total_;
  if (is_settled()) return;
  first_.push_back(std::move(record));
  if (first_.size() > 2 * count_) first();
}

std::vector<Value>& Matches::first() {
  std::ranges::stable_sort(first_, [&](const Value& a, const Value& b) { return query_.comes_before(a, b); });
  first_.resize(std::min(first_.size(), count_));
  return first_;
}

Value rows_of(std::vector<Value>& records, std::size_t offset, const Selection& selection, const Call& call,
              const Value& meta) {
  Value data = Value::array();
  const std::size_t bytes = call.window.bytes() - kRoomForCounts;
  const std::size_t room = bytes - std::min(compact_json(meta).size(), bytes - kRoomForCounts);
  for (std::size_t at = offset, used = 0; at < records.size(); ++at) {
    Value& record = records[at];
    selection.apply(record);
    if (!call["skip_truncation"].is_true()) cut_texts(record, kLongestText, "… [truncated: `get` has it all]");
    if (used == 0) shrink_to(record, room);
    used += compact_json(record).size() + 1;
    if (used > room && !data.items().empty()) break;
    data.push(std::move(record));
  }
  return data;
}

Value whole_record(Value record, const Selection& selection, const Call& call, const Value& notes) {
  selection.apply(record);
  // A result is an object.
  if (!record.is_object()) record = Value::object({{"data", std::move(record)}});
  for (const Member& note : notes.members()) record.slot(note.key) = note.value;
  if (compact_json(record).size() <= call.window.bytes()) return record;
  shrink_all_but_lists(record, call.window.bytes() / 2);
  call.window.fit(record, false);
  shrink_to(record, call.window.bytes());
  return record;
}

Search::Search(const Execution& its_execution, const Fields& fields, Query query, const Value& paths)
    : execution(its_execution),
      offset(offset_in(execution.params)),
      selection(execution.call, fields, paths),
      matches(std::move(query), offset + count_in(execution.params["limit"]).value_or(kDefaultRows)) {}

Value Search::reply(bool has_seen_all, Value more_meta) {
  Value data = rows_of(matches.first(), offset, selection, execution.call, more_meta);
  const std::size_t next = offset + data.items().size();
  Value meta = Value::object();
  if (has_seen_all) meta.add("total", matches.total());
  // Where it is not known, it is not said.
  if (has_seen_all || next < matches.total()) meta.add("has_more", next < matches.total());
  if (next < matches.total()) meta.add("cursor", std::to_string(next));
  meta.add("took_ms", execution.call.milliseconds());
  meta.edit_members() = joined(std::move(meta.edit_members()), std::move(more_meta.edit_members()));
  return Value::object({{"data", std::move(data)}, {"meta", std::move(meta)}});
}

std::vector<Member> paging_parameters() {
  return {{"limit", integer(1, kMostRows, "The most rows.")}, {"cursor", text("The meta.cursor of the last reply.")}};
}

std::vector<Member> search_parameters() {
  const Value query = closed({{"filter", any_object()}, {"sort", list(map(one_of({"asc", "desc"})))}});
  return joined({{"query", query}, {"fields", list(texts(), "Paths to keep, each as a list of keys.")}},
                paging_parameters());
}

Query query_in(const Value& params, const Fields& fields) {
  return {fields, params["query"]["filter"], params["query"]["sort"]};
}

}  // namespace coremodels::mcp
