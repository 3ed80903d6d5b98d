#include "cli/mcp/entities/actions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "cli/mcp/entities/query.hpp"
#include "cli/mcp/schemas.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"

namespace coremodels::mcp {
namespace {

using namespace schema;

constexpr std::size_t kDefaultRows = 25;
constexpr std::int64_t kMostRows = 100'000;
constexpr std::size_t kLongestText = 200;
constexpr std::size_t kRoomForMeta = 1000;

// The fields that the caller wants of each record.
class Selection {
 public:
  explicit Selection(const Execution& execution) {
    const Call& call = execution.call;
    for (const Value& path : call["select_fields"].items()) paths_.push_back(split(path.text(), '.'));
    if (paths_.empty()) {
      for (const Value& path : execution.params["fields"].items()) paths_.push_back(path.texts());
    }
    keeps_ = !paths_.empty();
    if (!keeps_) {
      for (const Value& path : call["exclude_fields"].items()) paths_.push_back(split(path.text(), '.'));
    }
    for (const Path& path : paths_) require_known(execution.entity.schema, path);
  }

  // To leave out a part of a field is to ask for the rest.
  bool asks_for(const std::string& top_field) const {
    return std::ranges::any_of(
        paths_, [&](const Path& path) { return path.front() == top_field && (keeps_ || path.size() > 1); });
  }

  void apply(Value& record) const {
    keeps_ ? keep_only(record, paths_) : remove_all(record, paths_);
    remove_empty_members(record);
  }

 private:
  std::vector<Path> paths_;
  bool keeps_ = false;
};

struct Matches {
  std::vector<Value> first;
  std::size_t total = 0;
};

// It never holds many more records than it is asked for.
Matches find_first(const Execution& execution, const Query& query, bool is_detailed, std::size_t count) {
  Matches matches;
  const auto settle = [&] {
    std::ranges::stable_sort(matches.first, [&](const Value& a, const Value& b) { return query.comes_before(a, b); });
    matches.first.resize(std::min(matches.first.size(), count));
  };
  execution.entity.for_each(execution.origin, is_detailed, [&](Value record) {
    if (!query.matches(record) || (++matches.total > count && !query.is_sorted())) return;
    matches.first.push_back(std::move(record));
    if (matches.first.size() > 2 * count) settle();
  });
  settle();
  return matches;
}

Value page_of(const Execution& execution, const Query& query) {
  const auto started = std::chrono::steady_clock::now();
  const std::string& cursor = execution.params["cursor"].text();
  const std::optional<std::size_t> offset = cursor.empty() ? 0 : parse_count(cursor);
  if (!offset) throw InputError("The cursor is none that this tool gave. Pass the last reply's meta.cursor.");
  const Selection selection(execution);
  const std::string& detail = execution.entity.detail;
  Matches matches = find_first(execution, query, query.reads(detail) || selection.asks_for(detail),
                               *offset + count_in(execution.params["limit"]).value_or(kDefaultRows));

  Value data = Value::array();
  const std::size_t room = execution.call.window.bytes() - kRoomForMeta;
  for (std::size_t at = *offset, used = 0; at < matches.first.size(); ++at) {
    Value& record = matches.first[at];
    if (!selection.asks_for(detail)) record.erase(detail);
    selection.apply(record);
    if (!execution.call["skip_truncation"].is_true())
      cut_texts(record, kLongestText, "… [truncated: `get` has it all]");
    if (used == 0) shrink_to(record, room);
    used += compact_json(record).size() + 1;
    if (used > room && !data.items().empty()) break;
    data.push(std::move(record));
  }
  const std::size_t next = *offset + data.items().size();
  Value meta = Value::object({{"total", matches.total}, {"has_more", next < matches.total}});
  if (next < matches.total) meta.add("cursor", std::to_string(next));
  meta.add("took_ms", (std::chrono::steady_clock::now() - started) / std::chrono::milliseconds(1));
  return Value::object({{"data", std::move(data)}, {"meta", std::move(meta)}});
}

std::vector<Member> paging_parameters() {
  return {{"limit", integer(1, kMostRows, fmt::format("The most rows (default {}).", kDefaultRows))},
          {"cursor", text("The meta.cursor of the last reply.")}};
}

// Those of the fields that the entity has, each to be equal to its parameter.
std::vector<Member> equalities(const Entity& entity, std::initializer_list<const char*> fields) {
  std::vector<Member> parameters;
  for (const char* field : fields) {
    if (entity.schema["properties"].find(field) != nullptr) parameters.push_back({field, text()});
  }
  return parameters;
}

Query query_of_equalities(const Execution& execution) {
  Value wanted = execution.params;
  for (const Member& paging : paging_parameters()) wanted.erase(paging.key);
  return {execution.entity.schema, wanted.members().empty() ? Value() : Value::object({{"eq", wanted}}), {}};
}

Value list_parameters(const Entity& entity) {
  return closed(joined(paging_parameters(), equalities(entity, {"dataset", "severity", "code", "from", "to"})));
}

Value list_records(const Execution& execution) { return page_of(execution, query_of_equalities(execution)); }

Value search_parameters(const Entity& /*entity*/) {
  const Value query = closed(
      {{"filter",
        any_object(R"({"OP": {"FIELD": VALUE}} with eq, neq, gt, gte, lt, lte, in (a list), like (% wildcards), )"
                   R"(fuzzy (all the words), keyword (any word), contains (a list's member) or any (a )"
                   R"(condition on a list's items); or {"not": C}, {"and": [C]}, {"or": [C]}.)")},
       {"sort", list(map(one_of({"asc", "desc"}, {})), R"(Such as [{"name": "asc"}].)")}});
  return closed(joined({{"query", query}, {"fields", list(texts(), "Paths to keep, each as a list of keys.")}},
                       paging_parameters()));
}

Value search_records(const Execution& execution) {
  const Value& query = execution.params["query"];
  return page_of(execution, {execution.entity.schema, query["filter"], query["sort"]});
}

Value get_parameters(const Entity& entity) { return closed(equalities(entity, {"id", "subject"})); }

Value get_record(const Execution& execution) {
  const Value& params = execution.params;
  if (params.members().empty()) throw InputError("`get` needs params.id, or params.subject where records have one.");
  const Selection selection(execution);
  // A subject is as good as an id, as it is for the other tools.
  const bool is_subject =
      params.members().size() == 1 && get_parameters(execution.entity)["properties"].find("subject") != nullptr;
  const Value& wanted = params.members().front().value;
  const auto equal = [&](const char* field) { return Value::object({{"eq", Value::object({{field, wanted}})}}); };
  const Query query = is_subject ? Query(execution.entity.schema,
                                         Value::object({{"or", Value::array({equal("id"), equal("subject")})}}), {})
                                 : query_of_equalities(execution);
  constexpr std::size_t kMostListed = 10;
  Matches matches = find_first(execution, query, true, kMostListed);
  if (matches.total == 0)
    throw InputError(fmt::format("No record of {} has {}.", execution.entity.name, compact_json(params)));
  std::set<std::string> ids;  // the branches of a union may each have a field of one name
  for (const Value& record : matches.first)
    ids.insert(fmt::format("{} in {}", record["id"].text(), record["estate"].text()));
  if (ids.size() > 1)
    throw InputError(fmt::format("Several records have {}. Give one id: {}.", compact_json(params),
                                 join({ids.begin(), ids.end()}, ", ")));
  Value& record = matches.first.front();
  selection.apply(record);
  shrink_all_but_lists(record, execution.call.window.bytes() / 2);
  return std::move(record);
}

}  // namespace

std::vector<Action> actions_of(const Entity& entity) {
  std::vector<Action> actions{{"list", list_parameters, list_records},
                              {"get", get_parameters, get_record},
                              {"search", search_parameters, search_records}};
  if (entity.can_download) actions.push_back(download_action());
  return actions;
}

}  // namespace coremodels::mcp
