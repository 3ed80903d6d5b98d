// The only file that includes CLI11, which is slow to compile.
#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "cli/commands/commands.hpp"
#include "cli/operations/formats.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

CLI::Option* add_choice(CLI::App& command, const std::string& flag, std::string& value,
                        const std::vector<std::string>& choices, const std::string& help) {
  const auto check = [choices](std::string& given) {
    given = lower_case(given);
    if (std::find(choices.begin(), choices.end(), given) != choices.end()) return std::string();
    return fmt::format("'{}' is not one of {}.{}", given, join(choices, " | "), did_you_mean(given, choices));
  };
  return command.add_option(flag, value, help)->transform(CLI::Validator(check, ""))->type_name(join(choices, "|"));
}

// One value each time that the flag is given, so that it does not swallow the inputs after it.
CLI::Option* add_repeatable(CLI::App& command, const std::string& flag, std::vector<std::string>& values,
                            const std::string& help) {
  return command.add_option(flag, values, help)->allow_extra_args(false);
}

// An empty path is not the same as none: it is what an unset shell variable gives.
CLI::Option* add_path(CLI::App& command, const std::string& flag, std::optional<std::string>& path,
                      const std::string& help) {
  return command
      .add_option_function<std::string>(
          flag, [&path](const std::string& given) { path = given; }, help)
      ->type_name("PATH");
}

CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& purpose, const std::string& example,
                      Console& console, const std::vector<std::string>& formats = {"markdown", "json"}) {
  CLI::App& command = *app.add_subcommand(name, purpose)->fallthrough()->footer("Example:\n  coremodels " + example);
  add_choice(command, "--format", console.format, formats, "The form of the result (default: " + formats.front() + ")");
  command.add_option("-o,--output", console.output, "Write the result here, atomically")->type_name("PATH");
  command.add_flag("-q,--quiet", console.quiet, "Print only the result and errors");
  return command;
}

void add_graph_options(CLI::App& command, GovernArguments& arguments) {
  add_path(command, "--graph", arguments.graph, "The graph file (default: $COREMODELS_GRAPH, else coremodels.db)");
  command.add_option("--project", arguments.project, "The project in the graph (default: default)")
      ->type_name("NAME|ID");
}

void add_estate_and_artifacts(CLI::App& command, GovernArguments& arguments) {
  command.add_option("ESTATE", arguments.estate, "VENDOR or VENDOR:NAME")->required();
  command.add_option("ARTIFACT", arguments.artifacts, "PATH or name=PATH; - is standard input")->required();
  add_graph_options(command, arguments);
}

void add_mapping_options(CLI::App& command, TransformArguments& arguments) {
  TransformRequest& request = arguments.request;
  CLI::Option* hint = add_path(command, "--hint", arguments.hint,
                               "A schema to map toward; for --to protobuf, a .proto is the previous output");
  command
      .add_option("--hint-format", request.hint_format, "The hint's format, where extension and content leave it open")
      ->type_name("FORMAT")
      ->needs(hint);
  command
      .add_option("--mapping", request.mapping,
                  "How the plan is made (default: explicit with a guide, inferred with a hint)")
      ->type_name("inferred|explicit|ai");
  add_path(command, "--guide", arguments.guide, "The mapping guide; for --mapping ai, free text");
  command.add_flag("--case-sensitive", request.case_sensitive, "Match labels exactly");
  command.add_option("--model", request.model, "For --mapping ai (default: " + anthropic::Settings{}.model + ")")
      ->type_name("NAME");
  add_path(command, "--save-plan", arguments.save_plan, "Write the plan here, for --plan");
  add_path(command, "--plan", arguments.plan, "Replay this plan");
}

void add_transform_options(CLI::App& command, TransformArguments& arguments) {
  TransformRequest& request = arguments.request;
  command
      .add_option("INPUT", arguments.inputs, "A schema file, - for standard input, or with -o several files or folders")
      ->required();
  command.add_option("--to", request.to, "The target format; `coremodels formats` lists them")
      ->required()
      ->type_name("FORMAT");
  command.add_option("--from", request.from, "The source format, where extension and content leave it open")
      ->type_name("FORMAT");
  command.add_option("--vendor,--dialect", request.vendor, "For --to sql (default: postgres)")
      ->type_name("postgres|mysql|sqlserver");
  command.add_option("--source-vendor", request.source_vendor, "The source's dialect, for a format that has several");
  add_choice(command, "--style", request.style, {"exact", "portable"},
             "Lose the least (the default), or keep to the plainest types");
  command.add_option("--target-version", request.target_version, "Another version of the target, such as draft-07");
  command.add_option("--synapse-org", request.registration.organisation, "For --to synapse: the organisation in $id");
  command.add_option("--synapse-name", request.registration.name, "For --to synapse: the schema's name in $id");
  command.add_option("--synapse-version", request.registration.version, "For --to synapse: the version in $id");
  add_repeatable(command, "-I,--include", arguments.include_folders, "A folder to look for imports in")
      ->type_name("DIR");
  add_repeatable(command, "--root", request.roots, "Convert only this type and what it reaches")->type_name("TYPE");
  CLI::Option* gate = add_choice(command, "--fail-on-loss", request.fail_on_loss, {"data", "any"},
                                 "Exit 1 on a loss that changes what data is valid, or on any");
  add_repeatable(command, "--allow-loss", request.allowed_losses, "A ledger code that --fail-on-loss accepts")
      ->type_name("CODE")
      ->needs(gate);
  command.add_flag("--check", arguments.check, "Write nothing, and exit 1 if the file at -o is out of date");
}

// Known before the arguments are parsed, so that a usage error too is told as JSON.
bool asks_for_json(int argc, char** argv) {
  const std::string line = lower_case(join({argv, argv + argc}, "\n")) + "\n";
  return line.find("\n--format\njson\n") != std::string::npos || line.find("\n--format=json\n") != std::string::npos;
}

InputError usage_error(const CLI::App& app, const CLI::ParseError& error) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  const std::string help =
      fmt::format(" See `coremodels {}--help`.", chosen.empty() ? "" : chosen.front()->get_name() + " ");
  const std::vector<std::string> unknown = app.remaining(true);
  if (unknown.empty())
    return InputError(std::string(error.what()) + (std::string_view(error.what()).ends_with('.') ? "" : ".") + help);
  std::vector<std::string> known;
  if (chosen.empty()) {
    for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  } else {
    for (const CLI::Option* option : chosen.front()->get_options()) known.push_back(option->get_name());
  }
  return InputError(fmt::format("Unknown {} '{}'.{}{}", chosen.empty() ? "command" : "argument", unknown.front(),
                                did_you_mean(unknown.front(), known), help));
}

}  // namespace

ExitCode run_command_line(int argc, char** argv, Console& console) {
  CLI::App app("Converts schemas with a ledger of what is lost, and fails CI when a data estate drifts.", "coremodels");
  app.set_version_flag("--version", "coremodels " COREMODELS_VERSION);
  app.require_subcommand(1)->footer("Exit status: 0 the gate held, 1 the gate failed, 2 the command could not run.");
  TransformArguments transform;
  GovernArguments govern;
  add_graph_options(app, govern);
  app.add_flag("-q,--quiet", console.quiet, "Print only the result and errors");

  CLI::App& transform_command =
      add_command(app, "transform", "Convert a schema, and say what the conversion loses",
                  "transform order.proto --to sql --vendor mysql", console, {"text", "json", "markdown"});
  add_transform_options(transform_command, transform);
  add_mapping_options(transform_command, transform);
  const CLI::App& formats_command =
      add_command(app, "formats", "List the formats and what each can hold", "formats", console);
  CLI::App& import_command = add_command(app, "import", "Govern the datasets and fields of an artifact that are new",
                                         "import airbyte catalog.json", console);
  add_estate_and_artifacts(import_command, govern);
  import_command.add_flag("--dry-run", govern.dry_run, "Report what would be added, and write nothing");
  CLI::App& audit_command = add_command(app, "audit", "Hold an artifact against what is governed",
                                        "audit airbyte catalog.json --fail-on warning", console);
  add_estate_and_artifacts(audit_command, govern);
  add_choice(audit_command, "--fail-on", govern.fail_on, {"error", "warning", "info", "never"},
             "Exit 1 from this severity up (default: error)");
  audit_command.add_flag("--allow-no-baseline", govern.allow_no_baseline,
                         "Do not fail when the estate was never imported");
  CLI::App& status_command = add_command(app, "status", "Show what has been imported", "status airbyte", console);
  status_command.add_option("ESTATE", govern.estate, "VENDOR or VENDOR:NAME; without one, all estates and connectors");
  add_graph_options(status_command, govern);
  CLI::App& generate_command =
      add_command(app, "generate", "Write a vendor's files", "generate dbt", console, {"text", "json"});
  generate_command.add_option("VENDOR", govern.estate, "dbt or snowflake")->required();
  generate_command.add_option("--from", govern.from, "The estate to generate from");
  add_graph_options(generate_command, govern);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& shown) {
    app.exit(shown);
    return kGateHeld;
  } catch (const CLI::ParseError& error) {
    if (asks_for_json(argc, argv)) console.format = "json";
    throw usage_error(app, error);
  }
  if (transform_command) return run_transform(transform, console);
  if (formats_command) return console.write_report(list_formats());
  if (generate_command) return run_generate(govern, console);
  if (import_command) return run_import(govern, console);
  return audit_command ? run_audit(govern, console) : run_status(govern, console);
}

}  // namespace coremodels
