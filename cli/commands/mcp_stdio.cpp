#include <fmt/core.h>

#include <csignal>
#include <cstdio>

#include "cli/commands/agents.hpp"
#include "cli/mcp/protocol.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

constexpr std::size_t kLargestMessage = std::size_t{64} << 20U;

// None at the end of input. Of a line that is too long, no more is kept than shows that.
std::optional<std::string> read_line() {
  std::string line;
  for (int byte = getc_unlocked(stdin); byte != '\n'; byte = getc_unlocked(stdin)) {
    if (byte == EOF) return line.empty() ? std::nullopt : std::optional(std::move(line));
    if (line.size() <= kLargestMessage) line += static_cast<char>(byte);
  }
  return line;
}

std::optional<Value> reply_to(const mcp::Toolbox& toolbox, const std::string& line) {
  if (line.size() > kLargestMessage) {
    return mcp::error_reply({}, mcp::Fault::InvalidRequest,
                            fmt::format("The message is over the limit of {} MB. Give a large file by its path or URL.",
                                        kLargestMessage >> 20U));
  }
  return trim(line).empty() ? std::nullopt : mcp::answer(toolbox, line).reply;
}

}  // namespace

ExitCode run_mcp_stdio(const Arguments& arguments, const Console& /*console*/) {
  if (const std::optional<std::string> folder = arguments.find("--directory")) {
    if (!std::filesystem::is_directory(*folder)) throw InputError::in_file(*folder, "--directory names no folder.");
    std::filesystem::current_path(*folder);
  }
  // A host that hangs up during a fetch must not end the server.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  const mcp::Host host = host_of(arguments, connectors_of(arguments, false));
  const mcp::Toolbox toolbox(host);
  while (const std::optional<std::string> line = read_line()) {
    if (const std::optional<Value> reply = reply_to(toolbox, *line)) print(compact_json(*reply) + "\n");
  }
  return kGateHeld;
}

}  // namespace coremodels
