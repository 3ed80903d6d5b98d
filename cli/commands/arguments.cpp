// The only file that includes CLI11, which is slow to compile.
#include <fmt/core.h>
#include <unistd.h>

#include <CLI/CLI.hpp>

#include "cli/commands/command.hpp"
#include "cli/commands/progress.hpp"
#include "cli/commands/setting.hpp"
#include "core/text/strings.hpp"
#include "core/text/suggestions.hpp"
#include "core/text/unicode.hpp"

namespace coremodels {
namespace {

std::string key_of(const Option& option) {
  const std::vector<std::string> names = split(option.names, ',');
  const auto first_long =
      std::find_if(names.begin(), names.end(), [](const std::string& name) { return name.starts_with("--"); });
  return first_long != names.end() ? *first_long : names.front();
}

CLI::Validator one_of(const std::vector<std::string>& choices) {
  const auto check = [choices](std::string& given) {
    given = lower_case(given);
    if (std::find(choices.begin(), choices.end(), given) != choices.end()) return std::string();
    return fmt::format("'{}' is not one of {}.{}", given, join(choices, " | "), did_you_mean(given, choices));
  };
  return {check, ""};
}

void declare(CLI::App& app, const Option& option, Arguments& arguments) {
  using Takes = Option::Takes;
  const std::string key = key_of(option);
  if (option.takes == Takes::Nothing) {
    app.add_flag_callback(
        option.names, [&arguments, key] { arguments.add(key, {}); }, option.help);
    return;
  }
  const auto store = [&arguments, key](const CLI::results_t& values) {
    arguments.add(key, values);
    return true;
  };
  CLI::Option* declared =
      app.add_option(option.names, store, option.help)->type_name(option.value)->required(option.is_required);
  if (option.takes == Takes::OneEachTime) declared->take_all();
  if (option.takes == Takes::Several) declared->expected(1, -1)->allow_extra_args();
  if (!option.choices.empty()) declared->transform(one_of(option.choices));
}

void declare_options(CLI::App& app, const Command& command, Arguments& arguments) {
  app.footer("Example:\n  coremodels " + command.example);
  for (const Option& option : all_options(command)) declare(app, option, arguments);
}

CLI::App& add_command(CLI::App& app, const Command& command) {
  const std::vector<std::string> words = split(command.name, ' ');
  CLI::App* parent = &app;
  if (words.size() > 1) {
    const std::vector<CLI::App*> groups =
        app.get_subcommands([&](CLI::App* other) { return other->get_name() == words.front(); });
    parent = groups.empty() ? app.add_subcommand(words.front())->fallthrough()->require_subcommand(1) : groups.front();
    parent->description((groups.empty() ? "" : parent->get_description() + "; ") + words.back() + ": " +
                        command.purpose);
  }
  return *parent->add_subcommand(words.back(), command.purpose)->fallthrough();
}

// Known before the arguments are parsed, so that a usage error too is told as JSON.
bool asks_for_json(const std::vector<std::string>& words) {
  const std::string line = "\n" + lower_case(join(words, "\n")) + "\n";
  return line.find("\n--format\njson\n") != std::string::npos || line.find("\n--format=json\n") != std::string::npos;
}

InputError usage_error(const CLI::App& app, const CLI::ParseError& error) {
  const CLI::App* chosen = &app;
  std::string name = "coremodels";
  for (; !chosen->get_subcommands().empty(); name += " " + chosen->get_name())
    chosen = chosen->get_subcommands().front();
  const std::string help = fmt::format(" See `{} --help`.", name);
  const std::vector<std::string> unknown = app.remaining(true);
  if (unknown.empty())
    return InputError(std::string(error.what()) + (std::string_view(error.what()).ends_with('.') ? "" : ".") + help);
  std::vector<std::string> known;
  for (const CLI::App* command : chosen->get_subcommands({})) known.push_back(command->get_name());
  const bool is_command = !known.empty();
  for (const CLI::Option* option : chosen->get_options()) known.push_back(option->get_name());
  return InputError(fmt::format("Unknown {} '{}'.{}{}", is_command ? "command" : "argument", unknown.front(),
                                did_you_mean(unknown.front(), known), help));
}

}  // namespace

ExitCode run_command_line(int argc, char** argv, Console& console) {
  CLI::App app(kPurpose, "coremodels");
  app.set_version_flag("--version", "coremodels " COREMODELS_VERSION);
  app.require_subcommand(1)->footer("Exit status: 0 the gate held, 1 the gate failed, 2 the command could not run.");
  Arguments arguments;
  for (const Option& option : with_graph_options({quiet_option()})) declare(app, option, arguments);

  const std::vector<std::string> words(argv + 1, argv + argc);
  for (const std::string& word : words) {
    if (is_utf8(word)) continue;
    if (asks_for_json(words)) console.format = "json";
    throw InputError(
        fmt::format("The argument '{}' is not UTF-8. Set the terminal's encoding to UTF-8.", printable(word)));
  }
  const Commands commands = all_commands();
  std::vector<const CLI::App*> parsers;
  for (const Command& command : commands) {
    CLI::App& parser = add_command(app, command);
    // Declaring the options of all would take longer than a small conversion.
    if (std::find(words.begin(), words.end(), parser.get_name()) != words.end())
      declare_options(parser, command, arguments);
    parsers.push_back(&parser);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& shown) {
    app.exit(shown);
    return kGateHeld;
  } catch (const CLI::ParseError& error) {
    if (asks_for_json(words)) console.format = "json";
    throw usage_error(app, error);
  }
  console = {arguments.text("--format"), arguments.text("--output"), arguments.has("--quiet")};
  const auto chosen =
      std::find_if(parsers.begin(), parsers.end(), [](const CLI::App* parser) { return parser->parsed(); });
  const Command& command = commands.at(static_cast<std::size_t>(chosen - parsers.begin()));
  // A command with no one result runs until it is stopped, and one that reads standard input may be waiting for the
  // user.
  const bool awaits_user =
      command.formats.empty() || (isatty(STDIN_FILENO) != 0 && std::count(words.begin(), words.end(), "-") > 0);
  std::optional<ProgressBar> bar;
  if (!console.quiet && !awaits_user && isatty(STDERR_FILENO) != 0) bar.emplace(command.name);
  return command.run(arguments, console);
}

}  // namespace coremodels
