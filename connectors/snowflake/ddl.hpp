#pragma once

#include "core/audit/connector.hpp"

namespace coremodels::snowflake {

// One script that creates a table for each dataset that is one.
Generated generate_ddl(const Estate& estate, const Connector& origin);

}  // namespace coremodels::snowflake
