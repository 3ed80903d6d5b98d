#include "cli/commands/agents.hpp"

#include "cli/commands/setting.hpp"
#include "cli/mcp/entities/live_connector.hpp"
#include "connectors/registry.hpp"
#include "core/net/anthropic.hpp"

namespace coremodels {
namespace {

std::vector<Option> with_host_options(std::vector<Option> own) {
  own.push_back(
      repeatable("--allow-dir", "DIR", "A folder whose files tools may read (default: the working directory)"));
  own.push_back(connector_option());
  return with_graph_options(with_trust_options(std::move(own)));
}

}  // namespace

Option connector_option() {
  return repeatable("--connector", "FILE", "Serve the rows of this live connector, or of each that the file lists");
}

mcp::LiveConnectors connectors_of(const Arguments& arguments, bool checks, const live::Environment& environment) {
  mcp::LiveConnectors connectors;
  // The vendors' own tools keep their names.
  const auto taken = collect<std::string>(all_connectors(), &Connector::name);
  for (live::Settings& settings : live::read_settings(arguments.list("--connector"), taken, environment)) {
    connectors.push_back(std::make_shared<mcp::LiveConnector>(std::move(settings), trust_of(arguments)));
    if (checks) connectors.back()->service.check_settings();
  }
  return connectors;
}

mcp::Host host_of(const Arguments& arguments, mcp::LiveConnectors connectors) {
  return {arguments.has("--admin") ? MemberRole::Admin : MemberRole::Viewer,
          {trust_of(arguments),
           arguments.has("--allow-dir") ? arguments.list("--allow-dir") : std::vector<std::string>{"."}},
          [&arguments] { return workspace_of(arguments); },
          std::nullopt,
          std::move(connectors)};
}

Commands agent_commands() {
  const Option admin = flag("--admin", "Serve the tools that write the graph too, and mappingKind ai");
  return {
      {"mcp-stdio",
       "Serve the tools to an agent, over MCP on standard input and output",
       "mcp-stdio --admin",
       with_host_options({admin, {"-C,--directory", "DIR", "Work as if started in this folder"}}),
       run_mcp_stdio,
       {}},
      {"mcp add-to",
       "Register mcp-stdio, for this folder, with an agent",
       "mcp add-to claude-code --admin",
       with_host_options(
           {{"CLIENT",
             "",
             "claude-code, claude-desktop, cursor or codex",
             Option::Takes::One,
             true,
             {"claude-code", "claude-desktop", "cursor", "codex"}},
            admin,
            flag("--print", "Print the entry or the command, and change nothing"),
            {"--name", "NAME", "The server's name in the client (default: coremodels, or coremodels-admin)"},
            choice("--scope", {"user", "project"}, "For claude-code and cursor (default: user)")}),
       run_add_to,
       {"text", "json"}},
      {"chat",
       "Ask Claude about the project, once or turn by turn; it has the tools that read",
       "chat 'Which streams have no primary key?'",
       with_host_options({{"PROMPT", "", "The question; without one, each line of standard input is a turn"},
                          {"-m,--model", "NAME", "The model (default: " + anthropic::Settings{}.model + ")"}}),
       run_chat,
       {}},
  };
}

}  // namespace coremodels
