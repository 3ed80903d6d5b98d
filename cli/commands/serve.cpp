#include <fmt/core.h>

#include <algorithm>
#include <csignal>

#include "cli/commands/agents.hpp"
#include "cli/commands/setting.hpp"
#include "cli/http/listener.hpp"
#include "cli/http/site.hpp"
#include "core/graph/write_ahead_log.hpp"
#include "core/net/address.hpp"
#include "core/net/http.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

std::size_t number_of(const Arguments& arguments, std::string_view name, std::size_t otherwise, std::size_t least,
                      std::size_t most) {
  const std::optional<std::string> text = arguments.find(name);
  const std::optional<std::size_t> number = text ? mcp::parse_count(*text) : otherwise;
  if (number && *number >= least && *number <= most) return *number;
  throw InputError(fmt::format("{} takes a number from {} to {}, not '{}'.", name, least, most, text.value_or("")));
}

server::Limits limits_of(const Arguments& arguments) {
  return {.body_bytes = number_of(arguments, "--max-body", 32, 1, 512) << 20U,
          .requests = number_of(arguments, "--max-requests", 128, 1, 1024),
          .requests_of_a_caller = number_of(arguments, "--max-per-caller", 64, 1, 1024),
          .time = std::chrono::seconds(number_of(arguments, "--timeout", 90, 1, 3600))};
}

std::string public_url_of(const Arguments& arguments, const std::string& listening_url) {
  std::optional<std::string> url = arguments.find("--public-url");
  if (!url) return listening_url;
  const std::optional<http::Url> parts = http::parse_url(*url);
  if (!parts || !is_one_of(parts->scheme, {"http", "https"}) || url->find_first_of("?#@\"\\") != std::string::npos)
    throw InputError(fmt::format("--public-url takes a URL such as https://schemas.example.com, not '{}'.", *url));
  // Users paste the address that they give their clients.
  for (const std::string_view end : {"/", "/mcp", "/mcp-admin"}) {
    if (url->ends_with(end)) url->erase(url->rfind(end));
  }
  return *url;
}

}  // namespace

ExitCode run_serve(const Arguments& arguments, const Console& console) {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  const std::string host = arguments.text("--host", "127.0.0.1");
  if (arguments.has("--issuer") && !arguments.has("--public-url") && !http::is_loopback(host))
    throw InputError("--issuer needs --public-url, which is the resource that clients ask it for.");
  const std::vector<std::string> audiences = arguments.list("--audience");
  if (!audiences.empty() && !arguments.has("--issuer")) throw InputError("--audience needs --issuer.");
  if (std::ranges::any_of(audiences, &std::string::empty)) throw InputError("--audience was given an empty value.");
  const server::Limits limits = limits_of(arguments);
  const Workspace workspace = workspace_of(arguments);
  mcp::LiveConnectors connectors = connectors_of(arguments, true);
  server::Listener listener(host, static_cast<std::uint16_t>(number_of(arguments, "--port", 8000, 0, UINT16_MAX)));
  server::Site site(workspace, {trust_of(arguments), public_url_of(arguments, listener.url()),
                                arguments.find("--issuer"), audiences, std::move(connectors)});
  prepare_to_serve(workspace.graph);
  const WriteAheadLog log(workspace.graph.path);

  console.inform(fmt::format("Listening on {}\n", listener.url()));
  if (!http::is_loopback(host)) console.inform("This server speaks plain HTTP: put a TLS proxy before it.\n");
  listener.run({limits, [&site](const server::Request& request) { return site.admit(request); },
                [&console](const std::string& line) { console.inform(line); }});
  return kGateHeld;
}

}  // namespace coremodels
