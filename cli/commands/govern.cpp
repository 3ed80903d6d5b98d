#include "cli/operations/govern.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>

#include "cli/commands/commands.hpp"
#include "core/report/ledger_report.hpp"
#include "core/text/files.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

GraphChoice graph_of(const GovernArguments& arguments) {
  GraphChoice choice;
  const char* variable = std::getenv("COREMODELS_GRAPH");
  choice.is_named = arguments.graph || (variable != nullptr && *variable != '\0');
  if (choice.is_named) choice.path = arguments.graph ? *arguments.graph : variable;
  if (choice.path.empty()) throw InputError("--graph was given an empty path.");
  if (!arguments.project.empty()) choice.project = arguments.project;
  return choice;
}

// `name=PATH`, or a bare path for the vendor's first artifact. Only the vendor's own names split at `=`.
struct ArtifactFiles {
  ArtifactFiles(const Connector& connector, const std::vector<std::string>& arguments) {
    for (const std::string& argument : arguments) {
      std::string_view name = connector.artifacts.front().name;
      std::string path = argument;
      for (const ArtifactKind& kind : connector.artifacts) {
        const std::size_t equals = argument.find('=');
        if (equals == 0 || equals == std::string::npos) break;
        if (!is_one_of(lower_case(argument.substr(0, equals)), {kind.name, kind.alias})) continue;
        name = kind.name;
        path = argument.substr(equals + 1);
      }
      if (path.starts_with("https://") || path.starts_with("http://")) {
        throw InputError("This version reads artifacts from files only. Download it first, or pipe it in as `-`.");
      }
      artifacts.push_back({name, sources.emplace_back(read_source(path)).get()});
    }
  }

  std::vector<std::unique_ptr<Source>> sources;
  std::vector<Artifact> artifacts;
};

std::optional<Severity> threshold_named(const std::string& name) {
  if (name == "never") return std::nullopt;
  return name == "error" ? Severity::Error : name == "warning" ? Severity::Warning : Severity::Info;
}

}  // namespace

ExitCode run_import(const GovernArguments& arguments, const Console& console) {
  const EstateName estate(arguments.estate);
  const ArtifactFiles files(estate.connector, arguments.artifacts);
  return console.write_report(import_estate(graph_of(arguments), estate, files.artifacts, arguments.dry_run));
}

ExitCode run_audit(const GovernArguments& arguments, const Console& console) {
  const EstateName estate(arguments.estate);
  const ArtifactFiles files(estate.connector, arguments.artifacts);
  const AuditOptions options{threshold_named(arguments.fail_on), arguments.allow_no_baseline};
  return console.write_report(audit_estate(graph_of(arguments), estate, files.artifacts, options));
}

ExitCode run_generate(const GovernArguments& arguments, const Console& console) {
  const Generated generated = generate_for(graph_of(arguments), arguments.estate, arguments.from);
  if (console.has_output_file()) std::filesystem::create_directories(console.output);
  for (const GeneratedFile& file : generated.files) {
    if (console.has_output_file()) {
      write_atomically((std::filesystem::path(console.output) / file.name).string(), file.text);
    } else if (!console.wants_json()) {
      print(file.text);
    }
  }
  console.wants_json() ? print(pretty_json(to_json(generated, arguments.estate)))
                       : console.inform(ledger_summary(generated.lossiness));
  return kGateHeld;
}

ExitCode run_status(const GovernArguments& arguments, const Console& console) {
  const GraphChoice graph = graph_of(arguments);
  return console.write_report(arguments.estate.empty() ? overall_status(graph)
                                                       : estate_status(graph, EstateName(arguments.estate)));
}

}  // namespace coremodels
