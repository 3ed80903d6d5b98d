#pragma once

#include <vector>

#include "cli/commands/command.hpp"
#include "cli/operations/configuration.hpp"
#include "cli/operations/transform.hpp"

// What `transform` and `export` are told about the format to write.
namespace coremodels {

std::vector<Option> with_target_options(std::vector<Option> own);
// Of those, the ones on names and nesting, which `migration` takes too.
std::vector<Option> with_shaping_options(std::vector<Option> own);
TransformRequest target_of(const Arguments& arguments, const Configuration& configuration);

}  // namespace coremodels
