#pragma once

#include <functional>

#include "connectors/live/definition.hpp"
#include "formats/common/api/operation.hpp"

namespace coremodels::live {

using WriteSchema = std::function<Value(const Shape&)>;

// How to call an operation and read its reply, with what its `x-airbyte-*` keys add.
Endpoint endpoint_of(const api::Operation& operation, const Definition& definition, const WriteSchema& write);

// Whether some servers take a query key of this name for the request's method.
bool overrides_method(std::string_view key);

}  // namespace coremodels::live
