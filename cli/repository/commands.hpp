#pragma once

#include "cli/commands/command.hpp"
#include "cli/operations/configuration.hpp"

// What takes a git repository as a whole.
namespace coremodels {

Command init_command();
// `diff --against` with no path: each estate of the configuration, and one verdict.
Report diff_repository(const Arguments& arguments, const Configuration& configuration, const Gate& gate);

}  // namespace coremodels
