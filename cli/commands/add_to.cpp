#include <fmt/core.h>

#include <cstdlib>

#include "cli/commands/agents.hpp"
#include "cli/commands/program.hpp"
#include "cli/mcp/entities/live_connector.hpp"
#include "core/text/files.hpp"
#include "core/text/json.hpp"
#include "core/text/output.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels {
namespace {

namespace fs = std::filesystem;

struct Server {
  std::string name;
  std::string command;
  std::vector<std::string> arguments;
};

// A client starts it in some other folder, and without this shell's variables.
Server server_of(const Arguments& arguments) {
  const bool is_admin = arguments.has("--admin");
  Server server{arguments.text("--name", is_admin ? "coremodels-admin" : "coremodels"),
                fs::read_symlink("/proc/self/exe").string(),
                {"mcp-stdio", "--directory", fs::current_path().string()}};
  const auto is_allowed = [](char letter) { return is_word_character(letter) || letter == '-'; };
  if (server.name.empty() || server.name.front() == '-' ||
      !std::all_of(server.name.begin(), server.name.end(), is_allowed))
    throw InputError("--name takes letters, digits, _ and -, as the clients do.");
  const auto pass = [&](const char* option, const std::string& value) {
    server.arguments.insert(server.arguments.end(), {option, value});
  };
  if (is_admin) server.arguments.emplace_back("--admin");
  const char* variable = std::getenv("COREMODELS_GRAPH");
  if (!arguments.has("--graph") && variable != nullptr && *variable != '\0')
    pass("--graph", fs::absolute(variable).string());
  for (const char* option : {"--graph", "--config", "--allow-dir", "--ca-file", "--connector"}) {
    for (const std::string& path : arguments.list(option)) pass(option, fs::absolute(path).string());
  }
  for (const char* option : {"--project", "--space", "--allow-host"}) {
    for (const std::string& value : arguments.list(option)) pass(option, value);
  }
  return server;
}

// They are the client's to set, so this shell need not have them.
std::vector<std::string> variables_of_connectors(const Arguments& arguments) {
  std::set<std::string> names;
  const auto any_value = [&](const std::string& name) {
    names.insert(name);
    return live::process_environment(name).value_or("https://unset.invalid");
  };
  for (const auto& connector : connectors_of(arguments, false, any_value)) connector->service.definition();
  return {names.begin(), names.end()};
}

void set_entry(Value& configuration, const Server& server) {
  Value& entry = configuration.slot("mcpServers").slot(server.name);
  entry.erase("url");
  entry.slot("type") = "stdio";
  entry.slot("command") = server.command;
  entry.slot("args") = Value::strings(server.arguments);
}

void edit_file(const fs::path& file, const Server& server) {
  std::unique_ptr<Source> source;
  Value configuration;
  try {
    source = source_from_bytes(file.string(), read_bytes_if_present(file.string()).value_or(""));
    RepeatedKeys repeated;
    if (!trim(source->text()).empty()) configuration = parse_json(*source, &repeated);
    if (!repeated.empty())
      throw InputError(repeated.front().where, fmt::format("The key '{}' is given twice.", repeated.front().key));
    for (const Value* part : {&std::as_const(configuration), &configuration["mcpServers"]}) {
      if (!part->is_null() && !part->is_object())
        throw InputError(part->where, fmt::format("Expected an object, but found {}.", describe(part->kind())));
    }
  } catch (const InputError& error) {
    throw error.prefixed("The client's configuration is left as it is; --print gives the entry to add by hand. ");
  }
  set_entry(configuration, server);
  fs::create_directories(file.parent_path());
  write_atomically(file.string(), pretty_json(configuration));
}

// These two keep their configuration themselves.
std::vector<std::string> registering_command(const std::string& client, const std::string& scope,
                                             const Server& server) {
  std::vector<std::string> words{"codex", "mcp", "add"};
  if (client == "claude-code") words = {"claude", "mcp", "add", "--transport", "stdio", "--scope", scope};
  words.insert(words.end(), {server.name, "--", server.command});
  words.insert(words.end(), server.arguments.begin(), server.arguments.end());
  return words;
}

void run_client(const std::vector<std::string>& words, const std::string& scope, const Server& server) {
  // It refuses to replace a server, and fails here where there is none.
  if (words.front() == "claude") run_program({"claude", "mcp", "remove", "--scope", scope, server.name}, false);
  const Finished finished = run_program(words, true);
  if (!finished.is_installed)
    throw InputError(
        fmt::format("`{}` is not on the PATH. Install it, or see the command with --print.", words.front()));
  if (!finished.has_succeeded)
    throw InputError(fmt::format("`{}` failed: {}", shell_line(words), trim(finished.output)));
}

}  // namespace

ExitCode run_add_to(const Arguments& arguments, const Console& console) {
  const std::string client = arguments.text("CLIENT");
  const std::string scope = arguments.text("--scope", "user");
  if (scope == "project" && !is_one_of(client, {"claude-code", "cursor"}))
    throw InputError(fmt::format("{} has no --scope project.", client));
  host_of(arguments, {});  // what would keep the server from starting is better told now
  const std::vector<std::string> variables = variables_of_connectors(arguments);
  const Server server = server_of(arguments);
  const bool only_prints = arguments.has("--print");
  Report report{Value::object({{"success", true}, {"client", client}})};
  set_entry(report.json, server);
  std::string place = client;
  if (is_one_of(client, {"claude-code", "codex"})) {
    const std::vector<std::string> words = registering_command(client, scope, server);
    report.markdown = shell_line(words) + "\n";
    if (!only_prints) run_client(words, scope, server);
  } else {
    report.markdown = pretty_json(Value::object({{"mcpServers", report.json["mcpServers"]}}));
    const fs::path file = client == "claude-desktop"
                              ? user_folder("XDG_CONFIG_HOME", ".config") / "Claude/claude_desktop_config.json"
                          : scope == "project" ? fs::current_path() / ".cursor/mcp.json"
                                               : home_folder() / ".cursor/mcp.json";
    place = file.string();
    report.json.add("file", place);
    if (!only_prints) edit_file(file, server);
  }
  if (!only_prints)
    report.markdown =
        printable(fmt::format("Added {} to {}. Restart the client to use it.", server.name, place)) + "\n";
  if (!variables.empty()) {
    report.json.add("environment", Value::strings(variables));
    console.inform(
        printable(fmt::format("No credential is written. The client must start the server with {} in its environment.",
                              join(variables, ", "))) +
        "\n");
  }
  return console.write_report(report);
}

}  // namespace coremodels
