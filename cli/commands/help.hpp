#pragma once

#include <string>

#include "cli/commands/command.hpp"

// What is made from the table of commands, so that it cannot fall behind it.
namespace coremodels {

std::string completion_script(const Commands& commands, const std::string& shell);
std::string man_page(const Commands& commands);

}  // namespace coremodels
