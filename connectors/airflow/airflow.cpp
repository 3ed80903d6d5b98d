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

}  // namespace

Connector connector() {
  return {.name = kVendor,
          .title = "Apache Airflow",
          .default_estate = "airflow-deployment",
          .artifacts = kArtifacts,
          .read = read_deployment,
          .rules = rules(),
          .fill_gaps = fill_gaps,
          .table_of = table_of};
}

}  // namespace coremodels::airflow
