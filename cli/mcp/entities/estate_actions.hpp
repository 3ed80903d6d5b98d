#pragma once

#include "cli/mcp/entities/catalog.hpp"
#include "cli/mcp/entities/estate.hpp"

namespace coremodels::mcp {

Origin origin_of(const Connector& connector, const Call& call);
Action estate_download(const Connector& connector, const EstateEntity& entity);

}  // namespace coremodels::mcp
