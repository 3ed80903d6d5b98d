#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/commands/console.hpp"
#include "cli/operations/transform.hpp"

namespace coremodels {

struct TransformArguments {
  TransformRequest request;
  std::vector<std::string> inputs;
  std::vector<std::string> include_folders;
  std::optional<std::string> hint;
  std::optional<std::string> guide;
  std::optional<std::string> plan;
  std::optional<std::string> save_plan;
  bool check = false;
};

struct GovernArguments {
  std::optional<std::string> graph;
  std::string project;
  std::string estate;
  std::string from;
  std::vector<std::string> artifacts;
  std::string fail_on = "error";
  bool allow_no_baseline = false;
  bool dry_run = false;
};

ExitCode run_transform(const TransformArguments& arguments, const Console& console);
ExitCode run_import(const GovernArguments& arguments, const Console& console);
ExitCode run_audit(const GovernArguments& arguments, const Console& console);
ExitCode run_generate(const GovernArguments& arguments, const Console& console);
ExitCode run_status(const GovernArguments& arguments, const Console& console);

// Reads the arguments and runs the command that they name. It fills `console` first, so that a failure is told in
// the format that was asked for.
ExitCode run_command_line(int argc, char** argv, Console& console);

}  // namespace coremodels
