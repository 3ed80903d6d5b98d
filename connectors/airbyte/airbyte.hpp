#pragma once

#include "core/audit/connector.hpp"

namespace coremodels::airbyte {

constexpr const char* kVendor = "airbyte";

Connector connector();
std::span<const Rule> rules();

}  // namespace coremodels::airbyte
