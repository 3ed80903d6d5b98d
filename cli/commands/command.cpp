#include "cli/commands/command.hpp"

#include "core/text/strings.hpp"

namespace coremodels {

Option flag(std::string names, std::string help) {
  return {std::move(names), "", std::move(help), Option::Takes::Nothing};
}

Option choice(std::string names, std::vector<std::string> choices, std::string help) {
  std::string value = join(choices, "|");
  return {.names = std::move(names), .value = std::move(value), .help = std::move(help), .choices = std::move(choices)};
}

Option repeatable(std::string names, std::string value, std::string help) {
  return {std::move(names), std::move(value), std::move(help), Option::Takes::OneEachTime};
}

Option required(std::string names, std::string value, std::string help, Option::Takes takes) {
  return {std::move(names), std::move(value), std::move(help), takes, true};
}

Option quiet_option() { return flag("-q,--quiet", "Print only the result and errors"); }

Option verbose_option() { return flag("--verbose", "List every record of the ledger"); }

std::vector<Option> all_options(const Command& command) {
  std::vector<Option> options = command.options;
  options.push_back(quiet_option());
  if (command.formats.empty()) return options;
  options.push_back(
      choice("--format", command.formats, "The form of the result (default: " + command.formats.front() + ")"));
  options.push_back({"-o,--output", "PATH", "Write the result here, atomically"});
  return options;
}

Commands all_commands() {
  Commands all;
  for (const auto group : {conversion_commands, gate_commands, estate_commands, meaning_commands, graph_commands,
                           agent_commands, team_commands, help_commands}) {
    for (Command& command : group()) all.push_back(std::move(command));
  }
  return all;
}

std::optional<std::string> Arguments::find(std::string_view name) const {
  const auto found = given_.find(name);
  return found != given_.end() && !found->second.empty() ? std::optional(found->second.back()) : std::nullopt;
}

std::vector<std::string> Arguments::list(std::string_view name) const {
  const auto found = given_.find(name);
  return found != given_.end() ? found->second : std::vector<std::string>();
}

void Arguments::add(const std::string& name, const std::vector<std::string>& values) {
  std::vector<std::string>& all = given_[name];
  all.insert(all.end(), values.begin(), values.end());
}

}  // namespace coremodels
