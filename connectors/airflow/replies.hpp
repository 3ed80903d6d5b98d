#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/audit/connector.hpp"

// Takes the rows out of the replies of the REST API and the output of the command line, and refuses what is not whole.
namespace coremodels::airflow {

struct Row {
  Value value;
  // The API gives each key, so there one that is absent is empty. The command line leaves out what it does not know.
  bool is_from_api = false;

  bool tells(std::string_view key) const { return is_from_api || value.find(key) != nullptr; }
};

// Each has a string `dag_id`, or `uri`. Pages may overlap, so one may come twice.
std::vector<Row> read_dags(const std::vector<Artifact>& artifacts);
std::vector<Row> read_assets(const std::vector<Artifact>& artifacts);

// By `dag_id`. Each has a string `task_id`.
using TasksByDag = std::map<std::string, std::vector<Row>>;
TasksByDag read_tasks(const std::vector<Artifact>& artifacts);

}  // namespace coremodels::airflow
