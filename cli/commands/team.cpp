#include "cli/operations/team.hpp"

#include "cli/commands/agents.hpp"
#include "cli/commands/setting.hpp"

namespace coremodels {
namespace {

std::vector<Option> serve_options() {
  return with_graph_options(with_trust_options(
      {{"--host", "ADDRESS", "The address to listen on (default: 127.0.0.1)"},
       {"-p,--port", "PORT", "The port; 0 takes any free one (default: 8000)"},
       {"--issuer", "URL", "Accept the access tokens of this OAuth authorization server too"},
       repeatable("--audience", "VALUE", "The `aud` that its tokens must have (default: the public URL)"),
       {"--public-url", "URL", "Where clients reach this server, such as the address of its TLS proxy"},
       connector_option(),
       {"--max-body", "MB", "The largest request body (default: 32)"},
       {"--max-requests", "N", "The most requests in hand at once (default: 128)"},
       {"--max-per-caller", "N", "The most of those that one caller may have (default: 64)"},
       {"--timeout", "SECONDS",
        "The time for a body to arrive, for its answer, and for that to leave (default: 90)"}}));
}

}  // namespace

Commands team_commands() {
  const Option subject = required("SUBJECT", "", "A person or a job: any name, or the `sub` of the issuer's tokens");
  return {
      {"serve", "Serve the tools to a team, over HTTP", "serve --port 8000", serve_options(), run_serve, {}},
      {"member add", "Give a subject a role in the project", "member add ci --role editor",
       with_graph_options({subject, choice("--role", role_names(), "viewer (default), editor or admin")}),
       [](const Arguments& arguments, const Console& console) {
         return console.write_report(add_member(workspace_of(arguments).graph, arguments.text("SUBJECT"),
                                                role_named(arguments.text("--role", "viewer"))));
       }},
      {"member remove", "Take it away", "member remove ci", with_graph_options({subject}),
       [](const Arguments& arguments, const Console& console) {
         return console.write_report(remove_member(workspace_of(arguments).graph, arguments.text("SUBJECT")));
       }},
      {"member list", "List the project's members", "member list", with_graph_options({}),
       [](const Arguments& arguments, const Console& console) {
         return console.write_report(list_members(workspace_of(arguments).graph));
       }},
      {"token create", "Print a new bearer token, once", "token create ci --expires 90d",
       with_graph_options(
           {subject, {"--expires", "DURATION", "End it after this time, such as 90d or 12h (default: never)"}}),
       [](const Arguments& arguments, const Console& console) {
         return console.write_report(
             create_token(workspace_of(arguments).graph, arguments.text("SUBJECT"), arguments.find("--expires")));
       }},
      {"token revoke", "End a token, or all of a subject's", "token revoke ci",
       with_graph_options({required("WHICH", "", "A token's id, the token itself, or a subject")}),
       [](const Arguments& arguments, const Console& console) {
         return console.write_report(revoke_tokens(workspace_of(arguments).graph, arguments.text("WHICH")));
       }},
      {"token list", "List the tokens' ids, subjects and ends", "token list", with_graph_options({}),
       [](const Arguments& arguments, const Console& console) {
         return console.write_report(list_tokens(workspace_of(arguments).graph));
       }},
  };
}

}  // namespace coremodels
