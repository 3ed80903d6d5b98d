#include <fmt/core.h>

#include <algorithm>

#include "cli/commands/submissions.hpp"
#include "cli/commands/versions.hpp"
#include "cli/operations/probe.hpp"
#include "cli/repository/commands.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

std::vector<std::string> report_formats() { return {"markdown", "json", "sarif", "junit", "github", "gitlab"}; }

std::vector<Option> with_report_options(std::vector<Option> own) {
  own.push_back(
      choice("--fail-on", {"error", "warning", "info", "never"}, "Exit 1 from this severity up (default: error)"));
  own.push_back(repeatable("--report", "FORMAT=PATH", "Write the report in this format too"));
  return own;
}

std::vector<Option> with_gate_options(std::vector<Option> own) {
  own.push_back(choice("--mode", {"full", "backward", "forward"},
                       "For schemas: whether new readers of old data (backward), old readers of new data (forward) or "
                       "both (default) must go on"));
  own.push_back(
      repeatable("--protect", "CLASS", "For dbt: only the drift of public, contracted or exposed models is an Error"));
  return with_report_options(std::move(own));
}

Console with_reports(Console console, const Arguments& arguments) {
  const std::vector<std::string> formats = report_formats();
  for (const std::string& report : arguments.list("--report")) {
    const std::size_t equals = report.find('=');
    const std::string format = lower_case(report.substr(0, equals));
    if (equals == std::string::npos || equals + 1 == report.size() ||
        std::find(formats.begin(), formats.end(), format) == formats.end())
      throw InputError(
          fmt::format("--report takes FORMAT=PATH, with one of {}, not '{}'.", join(formats, " | "), report));
    console.further_reports.emplace_back(format, report.substr(equals + 1));
  }
  return console;
}

Gate gate_of(const Arguments& arguments, const Workspace& workspace) {
  const std::string level = arguments.text("--fail-on", "error");
  if (level == "never") return {std::nullopt, workspace.configuration.policy};
  return {level == "error"     ? Severity::Error
          : level == "warning" ? Severity::Warning
                               : Severity::Info,
          workspace.configuration.policy};
}

AuditRequest request_of(const Arguments& arguments, const Workspace& workspace) {
  return {gate_of(arguments, workspace), arguments.has("--allow-no-baseline"), arguments.has("--record")};
}

ExitCode run_audit(const Arguments& arguments, const Console& console) {
  const Console reporter = with_reports(console, arguments);
  const Workspace workspace = workspace_of(arguments);
  Submissions submissions(arguments, workspace.configuration);
  const AuditRequest request = request_of(arguments, workspace);
  return reporter.write_report(arguments.has("ESTATE")
                                   ? audit_estate(workspace.graph, submissions.named(), request)
                                   : audit_estates(workspace.graph, submissions.configured(), request));
}

ExitCode run_reaudit(const Arguments& arguments, const Console& console) {
  const Console reporter = with_reports(console, arguments);
  const Workspace workspace = workspace_of(arguments);
  return reporter.write_report(reaudit_estate(workspace.graph,
                                              Submissions(arguments, workspace.configuration).named_without_artifacts(),
                                              request_of(arguments, workspace)));
}

ExitCode run_diff(const Arguments& arguments, const Console& console) {
  const Console reporter = with_reports(console, arguments);
  const Workspace workspace = workspace_of(arguments);
  const Gate gate = gate_of(arguments, workspace);
  if (arguments.has("--against") && !arguments.has("PATH"))
    return reporter.write_report(diff_repository(arguments, workspace.configuration, gate));
  const VersionPairs versions(arguments);
  Submissions submissions(arguments, workspace.configuration);
  const std::vector<EstateVersions> estates = submissions.versions_of(versions.pairs());
  if (!estates.empty()) return reporter.write_report(diff_estates(versions.title(), estates, gate));
  return reporter.write_report(diff_schemas(versions.title(), versions.pairs(),
                                            compatibility_named(arguments.text("--mode")), gate,
                                            arguments.text("--rules")));
}

ExitCode run_probe(const Arguments& arguments, const Console& console) {
  const Console reporter = with_reports(console, arguments);
  return reporter.write_report(probe(arguments.text("CONNECTOR"), arguments.list("--entity"), trust_of(arguments),
                                     gate_of(arguments, workspace_of(arguments))));
}

}  // namespace

Commands gate_commands() {
  const Option rules = choice("--rules", {"file", "package", "wire-json", "wire"},
                              "For protobuf: buf's category of breaking changes (default: that of buf.yaml, or file)");
  const Option record = flag("--record", "Keep the verdict and the reading, for history, reaudit and badge");
  return {
      init_command(),
      {"diff", "Compare two versions of a schema or of a vendor's artifact, and fail on a breaking change",
       "diff --against origin/main schemas/ --mode backward",
       with_gate_options(with_migration_options(
           {{"PATH", "",
             "OLD... and NEW, files or folders; with --against, any (default: all that the configuration names)",
             Option::Takes::Several},
            repeatable("--against", "GIT_REF", "Take the old versions from this commit"),
            flag("--staged", "With --against: take the new versions from git's index"),
            {"--from", "FORMAT", "The files' format or vendor, where extension and content leave it open"},
            repeatable("--old", "NAME=PATH", "A further artifact of the vendor, for OLD"),
            repeatable("--new", "NAME=PATH", "The same for NEW"),
            {"--source-vendor", "VENDOR", "The dialect of SQL files"},
            repeatable("-I,--include", "DIR", "A folder to look for imports in"),
            rules,
            config_option()})),
       run_diff, report_formats()},
      {"audit", "Hold artifacts against what is governed; with none, those of the configuration",
       "audit airbyte catalog.json --report sarif=audit.sarif",
       with_artifact_options(
           false, with_gate_options(
                      {flag("--allow-no-baseline", "Do not fail when the estate was never imported"), rules, record})),
       run_audit, report_formats()},
      {"reaudit", "Hold the last recorded or imported reading against the graph as it is now", "reaudit airbyte",
       with_graph_options(with_gate_options({required("ESTATE", "", "VENDOR or VENDOR:NAME"), record})), run_reaudit,
       report_formats()},
      {"probe", "Hold what a live service sends against its OpenAPI description", "probe shop.yaml --entity orders",
       with_report_options({required("CONNECTOR", "", "A connector's file, or one that lists several"),
                            repeatable("--entity", "NAME", "Only this entity's list, which then must be checked"),
                            {"--ca-file", "PATH", "Trust these certificates too"},
                            config_option()}),
       run_probe, report_formats()},
  };
}

}  // namespace coremodels
