#pragma once

#include "core/audit/connector.hpp"

namespace coremodels::airflow {

// The DAGs with their tasks as fields, the assets, and the lineage between them.
Reading read_deployment(const std::vector<Artifact>& artifacts);
std::vector<std::string> fill_gaps(Type& partial, const Type& fuller, Graft& graft);

}  // namespace coremodels::airflow
