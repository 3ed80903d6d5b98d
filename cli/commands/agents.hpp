#pragma once

#include "cli/commands/command.hpp"
#include "cli/mcp/tool.hpp"
#include "connectors/live/settings.hpp"

// The commands that serve the tools to an agent.
namespace coremodels {

Option connector_option();
// With `checks`, each description is read now, and else at its first use.
mcp::LiveConnectors connectors_of(const Arguments& arguments, bool checks,
                                  const live::Environment& environment = live::process_environment);

// It refers to `arguments`.
mcp::Host host_of(const Arguments& arguments, mcp::LiveConnectors connectors);

ExitCode run_mcp_stdio(const Arguments& arguments, const Console& console);
ExitCode run_add_to(const Arguments& arguments, const Console& console);
ExitCode run_serve(const Arguments& arguments, const Console& console);
ExitCode run_chat(const Arguments& arguments, const Console& console);

}  // namespace coremodels
