#pragma once

#include "connectors/airbyte/envelope.hpp"
#include "connectors/airbyte/native_types.hpp"
#include "core/model/estate.hpp"

namespace coremodels::airbyte {

// An estate whose one dataset is the stream, with its fields, key, cursor and Airbyte's own metadata.
Estate read_stream(const Entry& entry, NativeTypes& native_types);

}  // namespace coremodels::airbyte
