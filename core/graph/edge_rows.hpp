#pragma once

#include "core/graph/row.hpp"
#include "core/model/estate.hpp"

// An edge is one row, with its columns, which stands with its downstream end.
namespace coremodels {

Row row_of(const Edge& edge);
Edge edge_of(const Row& row);

}  // namespace coremodels
