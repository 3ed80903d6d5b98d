#pragma once

#include "connectors/airbyte/envelope.hpp"
#include "core/model/estate.hpp"

namespace coremodels::airbyte {

// Adds the stream to the estate as a dataset, with its fields, key, cursor and Airbyte's own metadata.
void add_stream(const Entry& entry, Estate& estate);

}  // namespace coremodels::airbyte
