#pragma once

#include <functional>

#include "connectors/live/definition.hpp"
#include "formats/common/api/operation.hpp"

namespace coremodels::live {

// Which operations read, and as which action of which entity: by their `x-airbyte-*` keys where any has those, and
// else by their paths.
std::vector<Entity> entities_of(const std::vector<api::Operation>& operations, const Definition& definition,
                                const std::function<Endpoint(const api::Operation&)>& read);

// Of an object with these members that are lists of records, the one that it is only an envelope for; or none.
std::string enveloped_list(const std::vector<std::string>& lists, bool has_id, const std::string& path);

}  // namespace coremodels::live
