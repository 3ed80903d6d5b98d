#pragma once

#include "core/text/value.hpp"

namespace coremodels::dbt {

bool is_manifest(const Source& source);

// Each gives the parts of the file that the connector reads, and refuses a file of another kind or version.
Value read_manifest(const Source& source);
Value read_catalog(const Source& source);

}  // namespace coremodels::dbt
