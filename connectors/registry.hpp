#pragma once

#include <span>
#include <string_view>

#include "core/audit/connector.hpp"

namespace coremodels {

std::span<const Connector> all_connectors();
const Connector& connector_named(std::string_view vendor);

}  // namespace coremodels
