#include "connectors/airflow/airflow.hpp"

#include <array>

#include "connectors/airflow/deployment.hpp"

namespace coremodels::airflow {
namespace {

constexpr std::array kArtifacts{
    ArtifactKind{"dags", "each page of the reply to GET /dags, or the output of `airflow dags list -o json`"},
    ArtifactKind{"tasks", "the replies to GET /dags/ID/tasks, in one object keyed by dag_id"},
    ArtifactKind{"datasets",
                 "each page of the reply to GET /datasets (2.x) or GET /assets (3.x), or the output of "
                 "`airflow assets list -o json`",
                 "assets"},
};

// Airflow 2 goes on listing a dataset that no DAG refers to, where 3, whose assets have names, hides it.
bool is_orphaned(const Type& dataset) {
  const Value& asset = metadata_of(dataset);
  return asset["name"].is_null() && asset["producers"].is_array() && asset["producers"].items().empty() &&
         asset["consumers"].items().empty() && asset["aliases"].items().empty();
}

std::vector<Finding> review(Estate& governed, Estate& fresh) {
  const DatasetsBySubject known = datasets_by_subject(governed);
  std::erase_if(fresh.datasets, [&](const Dataset& dataset) {
    if (!is_orphaned(fresh.type_of(dataset))) return false;
    const auto found = known.find(fresh.type_of(dataset).path);
    if (found == known.end()) return true;
    const Type& was = governed.schema.types[found->second];
    return !metadata_of(was)["producers"].items().empty() || !metadata_of(was)["consumers"].items().empty();
  });
  return {};
}

bool recognises(const Source& source) {
  return source.text().find(R"("dag_id")") != std::string::npos && reads_as(connector(), source);
}

}  // namespace

Connector connector() {
  return {.name = kVendor,
          .title = "Apache Airflow",
          .default_estate = "airflow-deployment",
          .artifacts = kArtifacts,
          .read = read_deployment,
          .rules = rules(),
          .fill_gaps = fill_gaps,
          .table_of = table_of,
          .review = review,
          .recognises = recognises};
}

}  // namespace coremodels::airflow
