#pragma once

#include "cli/commands/command.hpp"
#include "cli/mcp/tool.hpp"

// The commands that serve the tools to an agent.
namespace coremodels {

// It refers to `arguments`.
mcp::Host host_of(const Arguments& arguments);

ExitCode run_mcp_stdio(const Arguments& arguments, const Console& console);
ExitCode run_add_to(const Arguments& arguments, const Console& console);
ExitCode run_serve(const Arguments& arguments, const Console& console);
ExitCode run_chat(const Arguments& arguments, const Console& console);

}  // namespace coremodels
