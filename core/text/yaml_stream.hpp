#pragma once

#include <vector>

#include "core/text/value.hpp"

namespace coremodels {

// As `parse_json_or_yaml`, for a file that may hold several YAML documents. There is at least one.
std::vector<Value> parse_documents(const Source& source, RepeatedKeys* repeated = nullptr);
// The same, left with the source for the next parse of it to take over.
const std::vector<Value>& peek_documents(const Source& source);

}  // namespace coremodels
