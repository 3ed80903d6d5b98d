#include "connectors/airflow/deployment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "connectors/airflow/airflow.hpp"
#include "connectors/airflow/replies.hpp"
#include "core/text/error.hpp"
#include "core/text/passwords.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::airflow {
namespace {

// Evidence. The command line lists DAGs with no descriptions, and assets with no producers or consumers.
constexpr const char* kTasksArtifact = "tasks";
constexpr const char* kAssetsArtifact = "datasets";
constexpr const char* kFullDags = "dags from the REST API";
constexpr const char* kFullAssets = "datasets from the REST API";

using Names = std::set<std::string>;

Value to_list(const Names& names) { return Value::strings({names.begin(), names.end()}); }

// The command line prints "True" and "False".
std::optional<bool> flag_of(const Value& flag) {
  if (flag.is_null()) return std::nullopt;
  const std::string word = lower_case(flag.text());
  if (is_one_of(word, {"1", "true"})) return true;
  if (is_one_of(word, {"0", "false"})) return false;
  if (word == "none") return std::nullopt;
  throw InputError(flag.where, "Expected true or false.");
}

// From a list of strings, a list of objects that have `key`, or one string with commas.
Names names_in(const Value& list, std::string_view key) {
  if (!list.is_null() && !list.is_array() && !list.is_string())
    throw InputError(list.where, fmt::format("Expected a list, not {}.", describe(list.kind())));
  Names names;
  for (const std::string& name : split(list.text(), ',')) names.emplace(trim(name));
  for (const Value& item : list.items()) {
    const Value& name = item.is_object() ? item[key] : item;
    if (!name.is_string() && !item.is_null())
      throw InputError(item.where, fmt::format("Expected a string, or an object with a string '{}'.", key));
    names.emplace(trim(name.text()));
  }
  names.erase("");
  return names;
}

void add_description(const Value& text, Facts& facts) {
  if (!trim(text.text()).empty()) facts.emplace_back(Feature::Description, text.text(), text.where);
}

// Airflow writes its own name where nobody was given.
void add_owner(const Value& owners, Facts& facts) {
  Names names = names_in(owners, "name");
  std::erase_if(names, [](const std::string& name) { return lower_case(name) == "airflow"; });
  if (!names.empty()) facts.emplace_back(Feature::Owner, join({names.begin(), names.end()}, ", "), owners.where);
}

void copy_members(const Value& from, std::initializer_list<const char*> keys, Value& metadata) {
  for (const char* key : keys) {
    if (!from[key].is_null()) metadata.add(key, from[key]);
  }
}

Element read_task(const Value& task) {
  Element field;
  field.name = task["task_id"].text();
  field.where = task["task_id"].where;
  field.shape = Shape::any(field.where);
  add_description(task["doc_md"], field.facts);
  add_owner(task["owner"], field.facts);
  Value metadata = Value::object();
  const Value& operator_name =
      task["operator_name"].is_null() ? task["class_ref"]["class_name"] : task["operator_name"];
  if (!operator_name.is_null()) metadata.add("nativeType", operator_name);
  copy_members(task, {"is_mapped"}, metadata);
  metadata.add("downstream_task_ids", to_list(names_in(task["downstream_task_ids"], "task_id")));
  field.facts.emplace_back(Feature::Mixin, std::move(metadata), field.where, kVendor);
  return field;
}

Type named_by(const Value& identifier) {
  Type type;
  type.path = type.name = identifier.text();
  type.where = identifier.where;
  return type;
}

Type read_dag(const Row& row, const std::vector<Row>* tasks) {
  const Value& dag = row.value;
  const auto either = [&](const char* key, const char* older) -> const Value& {
    return dag[key].is_null() ? dag[older] : dag[key];
  };
  Type type = named_by(dag["dag_id"]);
  add_description(dag["description"], type.facts);
  add_owner(either("owners", "owner"), type.facts);
  Value metadata = Value::object({{"kind", "dag"}});
  if (row.tells("description")) metadata.add("description_known", true);
  if (row.tells("owners") || row.tells("owner"))
    metadata.add("owners", to_list(names_in(either("owners", "owner"), "name")));
  if (const std::optional<bool> paused = flag_of(either("is_paused", "paused"))) metadata.add("is_paused", *paused);
  if (row.tells("tags")) metadata.add("tags", to_list(names_in(dag["tags"], "name")));
  copy_members(dag, {"fileloc", "bundle_name", "timetable_description"}, metadata);
  if (tasks != nullptr) {
    metadata.add("tasks_known", true);
    std::unordered_set<std::string_view> seen;
    for (const Row& task : *tasks) {
      if (seen.insert(task.value["task_id"].text()).second) type.elements.push_back(read_task(task.value));
    }
  }
  type.facts.emplace_back(Feature::Mixin, std::move(metadata), type.where, kVendor);
  return type;
}

// All the rows of one URI.
struct Asset {
  void add(const Row& row) {
    if (first == nullptr) first = &row.value;
    has_links |= row.tells("producing_tasks");
    producers.merge(names_in(row.value["producing_tasks"], "dag_id"));
    for (const char* key : {"consuming_dags", "scheduled_dags", "consuming_tasks"})
      consumers.merge(names_in(row.value[key], "dag_id"));
    aliases.merge(names_in(row.value["aliases"], "name"));
  }

  const Value* first = nullptr;
  bool has_links = false;
  Names producers;
  Names consumers;
  Names aliases;
};

class Reader {
 public:
  Reading read(const std::vector<Artifact>& artifacts) {
    const std::vector<Row> dags = read_dags(artifacts);
    const std::size_t tasks = add_dags(dags, read_tasks(artifacts));
    const bool has_assets =
        std::ranges::any_of(artifacts, [](const Artifact& artifact) { return artifact.name == kAssetsArtifact; });
    if (has_assets) add_assets(read_assets(artifacts));
    reading_.facts.add("dags", std::to_string(dags_.size()));
    reading_.facts.add("tasks", std::to_string(tasks));
    reading_.facts.add("assets", std::to_string(reading_.estate.datasets.size() - dags_.size()));
    return std::move(reading_);
  }

 private:
  void note(const std::string& subject, Span where, std::string explanation) {
    reading_.lossiness.push_back({Cause::InputIgnored, subject, std::move(explanation), where.position()});
  }

  // A rule that could not be checked is not one that held.
  void note_untold(const char* key, const char* what, const char* rule) {
    const std::deque<Type>& dags = reading_.estate.schema.types;
    const auto count = std::ranges::count_if(dags, [&](const Type& dag) { return metadata_of(dag)[key].is_null(); });
    if (count == 0) return;
    note("dags", {},
         fmt::format("The list has no {} for {} DAG(s), so {} is not checked for them. The REST API gives them.", what,
                     count, rule));
  }

  // Returns the number of tasks.
  std::size_t add_dags(const std::vector<Row>& rows, TasksByDag tasks) {
    std::map<std::string, const Row*> by_id;
    for (const Row& row : rows) {
      const Row*& kept = by_id[row.value["dag_id"].text()];
      if (kept == nullptr || (row.is_from_api && !kept->is_from_api)) kept = &row;
    }
    std::size_t task_count = 0;
    for (const auto& [id, row] : by_id) {
      const auto own = tasks.extract(id);
      if (flag_of(row->value["is_active"]) == false || flag_of(row->value["is_stale"]) == true) {
        note(id, row->value.where, "The DAG is inactive: no file defines it any longer, so it counts as gone.");
        continue;
      }
      Type dag = read_dag(*row, own ? &own.mapped() : nullptr);
      if (flag_of(row->value["has_import_errors"]) == true) {
        reading_.findings.push_back(finding_on(dag, Severity::Error, "not-compared",
                                               "The DAG's file no longer imports, so it is not scheduled, and what is "
                                               "listed is its last version that did."));
      }
      task_count += dag.elements.size();
      dags_.insert(id);
      reading_.estate.datasets.push_back({reading_.estate.schema.add(std::move(dag))});
    }
    for (const auto& [id, unused] : tasks) note(id, {}, "Tasks were given for a DAG that 'dags' does not list.");
    note_untold("description_known", "descriptions", "dag-no-description");
    note_untold("owners", "owners", "dag-no-owner");
    return task_count;
  }

  void add_assets(const std::vector<Row>& rows) {
    std::map<std::string, Asset> assets;
    // Two URIs that differ in their passwords alone are one asset.
    for (const Row& row : rows) assets[without_passwords(row.value["uri"].text())].add(row);
    Names dag_ids = dags_;
    for (const auto& [uri, asset] : assets) {
      dag_ids.insert(asset.producers.begin(), asset.producers.end());
      dag_ids.insert(asset.consumers.begin(), asset.consumers.end());
    }
    std::size_t unlinked = 0;
    for (const auto& [uri, asset] : assets) {
      // `@asset` gives a DAG and an asset one name.
      std::string subject = uri;
      while (dag_ids.contains(subject) || (subject != uri && assets.contains(subject))) subject.insert(0, "asset:");
      add_asset(asset, subject);
      unlinked += asset.has_links ? 0U : 1U;
    }
    reading_.estate.evidence.insert(kAssetsArtifact);
    if (unlinked == 0) {
      reading_.estate.evidence.insert(kFullAssets);
      return;
    }
    note(kAssetsArtifact, {},
         fmt::format("The list has no producers or consumers for {} asset(s), so their lineage, asset-unproduced and "
                     "paused-producer are not checked. The REST API gives them.",
                     unlinked));
  }

  void add_asset(const Asset& asset, const std::string& subject) {
    Type type = named_by((*asset.first)["uri"]);
    type.path = subject;
    Value metadata = Value::object({{"kind", "asset"}});
    copy_members(*asset.first, {"uri", "name", "group"}, metadata);
    if (asset.has_links) {
      metadata.add("producers", to_list(asset.producers));
      metadata.add("consumers", to_list(asset.consumers));
      metadata.add("aliases", to_list(asset.aliases));
    }
    type.facts.emplace_back(Feature::Mixin, std::move(metadata), type.where, kVendor);
    Names unlisted;
    for (const Names* side : {&asset.producers, &asset.consumers}) {
      for (const std::string& dag : *side) {
        reading_.estate.lineage.push_back(side == &asset.producers ? Edge{dag, subject, kFullAssets}
                                                                   : Edge{subject, dag, kFullAssets});
        if (!dags_.contains(dag)) unlisted.insert(dag);
      }
    }
    if (!unlisted.empty()) {
      note(subject, type.where,
           "The asset names DAGs that 'dags' does not list, so whether they are paused is unknown: " +
               abbreviate(join({unlisted.begin(), unlisted.end()}, ", "), 300));
    }
    reading_.estate.datasets.push_back({reading_.estate.schema.add(std::move(type)), true, kAssetsArtifact});
  }

  Reading reading_;
  Names dags_;
};

}  // namespace

Reading read_deployment(const std::vector<Artifact>& artifacts) { return Reader().read(artifacts); }

std::vector<std::string> fill_gaps(Type& partial, const Type& fuller, Graft& graft) {
  const Value& told = metadata_of(fuller);
  if (told["kind"].text() != metadata_of(partial)["kind"].text()) return {};
  const auto take_over = [&](const char* key) {
    if (told[key].is_null() || !metadata_of(partial)[key].is_null()) return false;
    edit_vendor_metadata(partial.facts, kVendor).add(key, told[key]);
    return true;
  };
  std::vector<std::string> missing;
  if (take_over("tasks_known")) {
    for (const Element& task : fuller.elements) partial.elements.push_back(graft.copy_element(task, partial.path));
    missing.emplace_back(kTasksArtifact);
  }
  if (take_over("description_known")) {
    const Fact* description = find(fuller.facts, Feature::Description);
    if (description != nullptr && !has(partial.facts, Feature::Description)) partial.facts.push_back(*description);
    missing.emplace_back(kFullDags);
  }
  if (take_over("producers")) {
    take_over("consumers");
    take_over("aliases");
    missing.emplace_back(kFullAssets);
  }
  return missing;
}

}  // namespace coremodels::airflow
