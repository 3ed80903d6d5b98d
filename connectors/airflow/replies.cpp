#include "connectors/airflow/replies.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/json_records.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::airflow {
namespace {

struct Listing {
  std::string_view artifact;
  std::string_view key;  // of the list in a reply
  std::string_view older_key;
  std::string_view identifier;
  std::string_view noun;
};

constexpr Listing kDags{"dags", "dags", "dags", "dag_id", "DAG"};
constexpr Listing kAssets{"datasets", "assets", "datasets", "uri", "asset"};
constexpr Listing kTasks{"tasks", "tasks", "tasks", "task_id", "task"};

void read_records(const Source& source, const VisitRecord& visit) {
  if (read_json_records(source, visit)) return;
  if (trim(source.text()).empty()) throw InputError({&source, 0}, "The file is empty: its export failed.");
  throw InputError({&source, 0},
                   "The file holds no JSON reply. Give a reply of Airflow's REST API, or "
                   "what its command line prints with `-o json`.");
}

// 2.x answers with a problem document, whose `detail` may be null; 3.x with a `detail` that may be a list.
void refuse_error_body(const Value& reply, std::string_view wanted) {
  for (const char* key : {"detail", "error", "title", "message"}) {
    const Value& cause = reply[key];
    if (cause.is_null() || cause["tasks"].is_array()) continue;  // a DAG may have such a name
    throw InputError(cause.where,
                     fmt::format("Airflow answered with an error instead of {}: {} Check the address and the "
                                 "credentials, and fetch it again.",
                                 wanted, abbreviate(compact_json(cause), 300)));
  }
}

// The rows of one listing, from any number of pages.
class Pages {
 public:
  // `whose` follows the noun in messages.
  explicit Pages(const Listing& listing, std::string whose = "") : listing_(listing), whose_(std::move(whose)) {}

  void add_record(Value record) {
    if (record.find(listing_.identifier) == nullptr) return add_page(std::move(record));
    if (record.find("tasks") != nullptr || record.find("task_id") != nullptr) refuse(record);
    add_row(std::move(record), false);
  }

  void add_page(Value page) {
    Value* list = page.find(page[listing_.key].is_array() ? listing_.key : listing_.older_key);
    if (list == nullptr || !list->is_array()) refuse(page);
    const Value& total = page["total_entries"];
    const std::optional<std::string> digits = json_number(total.text());
    const std::optional<std::int64_t> count = digits ? Value::number(*digits).integer() : std::nullopt;
    if (!total.is_null() && (count < 0 || total.is_boolean()))
      throw InputError(total.where, "'total_entries' must be a whole number.");
    Reply& reply = replies_[static_cast<std::size_t>(count.value_or(0))];
    reply.where = total.where;
    for (Value& row : list->edit_items()) {
      // Assets may share a URI.
      reply.seen.insert(compact_json(Value::array({row[listing_.identifier], row["id"], row["name"]})));
      add_row(std::move(row), true);
    }
  }

  std::vector<Row> finish() {
    for (const auto& [total, reply] : replies_) {
      if (reply.seen.size() >= total) continue;
      throw InputError(reply.where, fmt::format("The export is partial: it holds {} of {} {}s{}. {}", reply.seen.size(),
                                                total, listing_.noun, whose_, how_to_complete()));
    }
    return std::move(rows_);
  }

 private:
  struct Reply {
    std::unordered_set<std::string> seen;
    Span where;
  };

  void add_row(Value row, bool is_from_api) {
    const Value& identifier = row[listing_.identifier];
    if (!identifier.is_string() || identifier.text().empty()) {
      throw InputError(row.where, fmt::format("Each {}{} must be an object with a string '{}'.", listing_.noun, whose_,
                                              listing_.identifier));
    }
    rows_.push_back({std::move(row), is_from_api});
  }

  std::string how_to_complete() const {
    if (!whose_.empty()) return "Fetch that DAG's tasks again.";
    return fmt::format(
        "{0}Fetch the other pages, raising `offset` by the rows of each (?limit=100&offset=N), and give them all: "
        "{1}=page1.json {1}=page2.json.",
        replies_.size() > 1 ? "The pages disagree on 'total_entries', so the list changed between them. " : "",
        listing_.artifact);
  }

  [[noreturn]] void refuse(const Value& reply) const {
    const std::string wanted = fmt::format("the {}s{}", listing_.noun, whose_);
    refuse_error_body(reply, wanted);
    std::string hint = "If its fetch failed, fetch it again.";
    for (const Listing* other : {&kDags, &kAssets, &kTasks}) {
      const bool fits = reply[other->key].is_array() || reply[other->older_key].is_array();
      if (fits && other != &listing_) hint = fmt::format("It looks like the artifact '{}'.", other->artifact);
    }
    throw InputError(reply.where,
                     fmt::format("The reply does not hold {}: it has no list '{}'. {}", wanted, listing_.key, hint));
  }

  const Listing& listing_;
  std::string whose_;
  std::vector<Row> rows_;
  std::map<std::size_t, Reply> replies_;  // by their total: pages that disagree on it do not complete each other
};

std::vector<Row> read_listing(const Listing& listing, const std::vector<Artifact>& artifacts) {
  Pages pages(listing);
  for (const Artifact& artifact : artifacts) {
    if (artifact.name != listing.artifact) continue;
    read_records(*artifact.source, [&](Value record) { pages.add_record(std::move(record)); });
  }
  return pages.finish();
}

[[noreturn]] void refuse_nameless_tasks(const Value& reply) {
  throw InputError(reply.where,
                   "A tasks reply names no DAG, so there is no telling whose tasks these are. Give one object keyed by "
                   "dag_id: {\"my_dag\": REPLY, ...}, as `jq '{my_dag: .}'` makes of one reply.");
}

}  // namespace

std::vector<Row> read_dags(const std::vector<Artifact>& artifacts) { return read_listing(kDags, artifacts); }

std::vector<Row> read_assets(const std::vector<Artifact>& artifacts) { return read_listing(kAssets, artifacts); }

TasksByDag read_tasks(const std::vector<Artifact>& artifacts) {
  std::map<std::string, Pages> pages;
  const auto add = [&](const std::string& dag, Value reply) {
    pages.try_emplace(dag, kTasks, fmt::format(" of the DAG '{}'", dag)).first->second.add_page(std::move(reply));
  };
  const auto add_record = [&](Value record) {
    if (record["tasks"].is_array() && record["dag_id"].is_string()) {
      const std::string dag = record["dag_id"].text();
      return add(dag, std::move(record));
    }
    if (!record.is_object() || record["tasks"].is_array() || record["task_id"].is_string())
      refuse_nameless_tasks(record);
    refuse_error_body(record, "the tasks");
    for (Member& reply : record.edit_members()) add(reply.key, std::move(reply.value));
  };
  for (const Artifact& artifact : artifacts) {
    if (artifact.name == kTasks.artifact) read_records(*artifact.source, add_record);
  }
  TasksByDag tasks;
  for (auto& [dag, reply] : pages) tasks[dag] = reply.finish();
  return tasks;
}

}  // namespace coremodels::airflow
