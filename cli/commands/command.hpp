#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/commands/console.hpp"

namespace coremodels {

constexpr const char* kPurpose =
    "Converts schemas with a ledger of what is lost, and fails CI when a data estate drifts.";

struct Option {
  enum class Takes : std::uint8_t {
    One,
    Nothing,
    OneEachTime,  // it may be repeated, and does not swallow the arguments after it
    Several,
  };

  std::string names;  // "-I,--include", or "INPUT" for a positional one. `Arguments` knows it by the first long name
  std::string value;  // what the help calls its value
  std::string help;
  Takes takes = Takes::One;
  bool is_required = false;
  std::vector<std::string> choices{};

  bool is_positional() const { return !names.starts_with('-'); }
};

Option flag(std::string names, std::string help);
Option choice(std::string names, std::vector<std::string> choices, std::string help);
Option repeatable(std::string names, std::string value, std::string help);
Option required(std::string names, std::string value, std::string help, Option::Takes takes = Option::Takes::One);
Option quiet_option();
Option verbose_option();

// What was given, by option.
class Arguments {
 public:
  bool has(std::string_view name) const { return given_.contains(name); }
  // An empty value is not the same as none: it is what an unset shell variable gives.
  std::optional<std::string> find(std::string_view name) const;
  std::string text(std::string_view name, const std::string& otherwise = "") const {
    return find(name).value_or(otherwise);
  }
  std::vector<std::string> list(std::string_view name) const;
  void add(const std::string& name, const std::vector<std::string>& values);

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> given_;
};

// One row of the table of commands.
struct Command {
  std::string name;  // two words for one of a group: "project list"
  std::string purpose;
  std::string example;
  std::vector<Option> options;
  ExitCode (*run)(const Arguments& arguments, const Console& console);
  // For --format; the first is the default. With none it has no one result, and so takes no -o either.
  std::vector<std::string> formats{"markdown", "json"};
};

// Its own, and those that every command takes.
std::vector<Option> all_options(const Command& command);

using Commands = std::vector<Command>;
Commands all_commands();
Commands conversion_commands();
Command migration_command();
Commands gate_commands();
Commands estate_commands();
Commands meaning_commands();
Commands graph_commands();
Commands agent_commands();
Commands team_commands();
Commands help_commands();

// Reads the arguments and runs the command that they name. It fills `console` first, so that a failure is told in
// the format that was asked for.
ExitCode run_command_line(int argc, char** argv, Console& console);

}  // namespace coremodels
