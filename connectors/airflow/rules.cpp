#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "connectors/airflow/airflow.hpp"
#include "core/text/strings.hpp"

namespace coremodels::airflow {
namespace {

// `told` is the key that the mixin has if the artifact could have held the fact.
void flag_dags_without(Feature feature, const char* told, const char* message, const Estate& estate,
                       const Rule::Flag& flag) {
  for (const Dataset& dataset : estate.datasets) {
    const Type& dag = estate.type_of(dataset);
    if (!metadata_of(dag)[told].is_null() && !has(dag.facts, feature)) flag(dag, message, "");
  }
}

void flag_unproduced_assets(const Estate& estate, const Rule::Flag& flag) {
  for (const Dataset& dataset : estate.datasets) {
    const Value& asset = metadata_of(estate.type_of(dataset));
    if (!asset["producers"].is_array() || !asset["producers"].items().empty()) continue;
    std::vector<std::string> detail;
    if (!asset["consumers"].items().empty()) detail.push_back("Consumers: " + join(asset["consumers"].texts(), ", "));
    if (!asset["aliases"].items().empty()) detail.push_back("Aliases: " + join(asset["aliases"].texts(), ", "));
    flag(estate.type_of(dataset),
         "No task produces the asset — unless a watcher, an alias or the API updates it, what waits for it never runs.",
         join(detail, "; "));
  }
}

void flag_paused_producers(const Estate& estate, const Rule::Flag& flag) {
  std::unordered_map<std::string_view, bool> paused;  // of the DAGs that are listed
  for (const Dataset& dataset : estate.datasets) {
    const Type& type = estate.type_of(dataset);
    if (metadata_of(type)["kind"].is_text("dag")) paused[type.path] = metadata_of(type)["is_paused"].is_true();
  }
  for (const Dataset& dataset : estate.datasets) {
    const Value& asset = metadata_of(estate.type_of(dataset));
    const std::vector<std::string> producers = asset["producers"].texts();
    const bool all_are_paused =
        std::ranges::all_of(producers, [&](const std::string& dag) { return paused.contains(dag) && paused.at(dag); });
    std::vector<std::string> active = asset["consumers"].texts();
    std::erase_if(active, [&](const std::string& dag) { return !paused.contains(dag) || paused.at(dag); });
    if (producers.empty() || !all_are_paused || active.empty()) continue;
    flag(estate.type_of(dataset),
         "Every producer of the asset is paused — its active consumers wait or read stale data.",
         fmt::format("Paused producers: {}; active consumers: {}", join(producers, ", "), join(active, ", ")));
  }
}

constexpr std::array kRules{
    Rule{"dag-no-description", Severity::Info,
         [](const Estate& estate, const Rule::Flag& flag) {
           flag_dags_without(Feature::Description, "description_known",
                             "DAG has no description — only its code says what it is for.", estate, flag);
         }},
    Rule{"dag-no-owner", Severity::Warning,
         [](const Estate& estate, const Rule::Flag& flag) {
           flag_dags_without(Feature::Owner, "owners",
                             "DAG has no owner but the default, 'airflow' — nobody answers for its failures.", estate,
                             flag);
         }},
    Rule{"asset-unproduced", Severity::Warning, flag_unproduced_assets},
    Rule{"paused-producer", Severity::Warning, flag_paused_producers},
};

}  // namespace

std::span<const Rule> rules() { return kRules; }

}  // namespace coremodels::airflow
