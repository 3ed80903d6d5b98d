#include <filesystem>

#include "cli/commands/submissions.hpp"
#include "cli/operations/govern.hpp"
#include "core/report/ledger_report.hpp"
#include "core/text/json.hpp"

namespace coremodels {
namespace {

ExitCode run_import(const Arguments& arguments, const Console& console) {
  const Workspace workspace = workspace_of(arguments);
  Submissions submissions(arguments, workspace.configuration);
  return console.write_report(import_estate(workspace.graph, submissions.named(), arguments.has("--dry-run")));
}

ExitCode run_accept(const Arguments& arguments, const Console& console) {
  if (arguments.has("--all") == arguments.has("--subject"))
    throw InputError("accept takes either --all or --subject. See `coremodels accept --help`.");
  const Workspace workspace = workspace_of(arguments);
  Submissions submissions(arguments, workspace.configuration);
  return console.write_report(
      accept_changes(workspace.graph, submissions.named(),
                     {arguments.list("--subject"), arguments.text("--reason"), arguments.has("--dry-run")}));
}

// The configuration's maps for the two, whichever it names first.
std::vector<PrefixMap> configured_maps(const Configuration& configuration, const EstateName& a, const EstateName& b) {
  const auto means = [](const std::string& text, const EstateName& estate) {
    const EstateName listed(text);
    return &listed.connector == &estate.connector &&
           (listed.name == estate.name || listed.name.empty() || estate.name.empty());
  };
  for (const EstatePair& pair : configuration.reconcile) {
    std::vector<PrefixMap> maps = prefix_maps(pair.maps);
    if (means(pair.a, a) && means(pair.b, b)) return maps;
    for (PrefixMap& map : maps) std::swap(map.from, map.to);
    if (means(pair.a, b) && means(pair.b, a)) return maps;
  }
  return {};
}

ExitCode run_reconcile(const Arguments& arguments, const Console& console) {
  const auto [configuration, graph] = workspace_of(arguments);
  const bool dry_run = arguments.has("--dry-run");
  if (!arguments.has("ESTATE_A") && !arguments.has("--map") && !configuration.reconcile.empty())
    return console.write_report(reconcile_estates(graph, configuration.reconcile, dry_run));
  if (!arguments.has("ESTATE_B"))
    throw InputError("Name two estates, or list pairs under `reconcile` in coremodels.yaml and give no --map.");
  const EstateName a(arguments.text("ESTATE_A"));
  const EstateName b(arguments.text("ESTATE_B"));
  const std::vector<PrefixMap> maps =
      arguments.has("--map") ? prefix_maps(arguments.list("--map")) : configured_maps(configuration, a, b);
  return console.write_report(reconcile_estates(graph, a, b, maps, dry_run));
}

ExitCode run_status(const Arguments& arguments, const Console& console) {
  const GraphChoice graph = workspace_of(arguments).graph;
  return console.write_report(arguments.has("ESTATE") ? estate_status(graph, EstateName(arguments.text("ESTATE")))
                                                      : overall_status(graph));
}

ExitCode run_history(const Arguments& arguments, const Console& console) {
  return console.write_report(estate_history(workspace_of(arguments).graph, EstateName(arguments.text("ESTATE"))));
}

ExitCode run_badge(const Arguments& arguments, const Console& console) {
  const std::string svg = estate_badge(workspace_of(arguments).graph, EstateName(arguments.text("ESTATE")));
  return console.write_report({Value::object({{"success", true}, {"svg", svg}}), svg});
}

ExitCode run_generate(const Arguments& arguments, const Console& console) {
  const Generated generated =
      generate_for(workspace_of(arguments).graph, arguments.text("VENDOR"), arguments.text("--from"));
  if (console.has_output_file()) std::filesystem::create_directories(console.output);
  Files files;
  for (const GeneratedFile& file : generated.files) {
    if (console.has_output_file()) {
      files.emplace_back(std::filesystem::path(console.output) / file.name, file.text);
    } else if (!console.wants_json()) {
      files.emplace_back("-", file.text);
    }
  }
  write_outputs(files);
  console.wants_json() ? print(pretty_json(to_json(generated, arguments.text("VENDOR"))))
                       : console.inform(ledger_summary(generated.lossiness, arguments.has("--verbose")));
  return kGateHeld;
}

}  // namespace

Commands estate_commands() {
  const Option estate = required("ESTATE", "", "VENDOR or VENDOR:NAME");
  const Option dry_run = flag("--dry-run", "Report what would change, and write nothing");
  return {
      {"import", "Govern the datasets, fields and lineage that are new", "import airbyte catalog.json",
       with_artifact_options(true, {dry_run}), run_import},
      {"accept", "Let an intended change through, and record why",
       "accept airbyte catalog.json --subject public.users.fax --reason 'No one faxes'",
       with_artifact_options(true,
                             {flag("--all", "Every change"),
                              {"--subject", "SUBJECT", "The changes to this dataset or field", Option::Takes::Several},
                              required("--reason", "TEXT", "Why, for the history"),
                              dry_run}),
       run_accept},
      {"reconcile", "Link the datasets of two estates that are one table",
       "reconcile airbyte snowflake --map public=RAW.SHOP",
       with_graph_options({{"ESTATE_A", "", "VENDOR or VENDOR:NAME; without the two, the pairs of the configuration"},
                           {"ESTATE_B", "", estate.help},
                           repeatable("--map", "PREFIX_IN_A=PREFIX_IN_B", "Where the datasets under a prefix land"),
                           dry_run}),
       run_reconcile},
      {"status", "Show what has been imported", "status airbyte",
       with_graph_options({{"ESTATE", "", "VENDOR or VENDOR:NAME; without one, all estates and connectors"}}),
       run_status},
      {"history", "List an estate's imports, accepts and recorded audits", "history airbyte",
       with_graph_options({estate}), run_history},
      {"badge",
       "Draw the last recorded verdict",
       "badge airbyte -o audit.svg",
       with_graph_options({estate}),
       run_badge,
       {"svg", "json"}},
      {"generate",
       "Write a vendor's own files for an estate; -o names a folder",
       "generate dbt --from snowflake -o models",
       with_graph_options(
           {required("VENDOR", "", "dbt or snowflake"),
            {"--from", "ESTATE", "The estate to describe (default: the vendor's own, else the only one)"},
            verbose_option()}),
       run_generate,
       {"text", "json"}},
  };
}

}  // namespace coremodels
