#pragma once

#include "cli/operations/transform.hpp"

namespace coremodels {

// SQL files of one dialect that make no table twice are the parts of one script, so that a key or a type in one may
// name what another makes. None for any other files.
std::optional<ModelFile> as_one_script(const std::vector<ModelFile>& files, const TransformRequest& request);

}  // namespace coremodels
