#include "cli/operations/meaning.hpp"

#include <fmt/core.h>

#include "cli/commands/setting.hpp"
#include "cli/commands/target_options.hpp"
#include "core/report/ledger_report.hpp"
#include "core/text/files.hpp"
#include "core/text/json.hpp"
#include "core/text/number.hpp"

namespace coremodels {
namespace {

Scope scope_of(const Arguments& arguments) { return {workspace_of(arguments).graph, arguments.text("--estate")}; }

std::vector<Option> with_scope_options(std::vector<Option> own) {
  own.push_back({"--estate", "ESTATE", "Only this estate"});
  return with_graph_options(std::move(own));
}

ExitCode run_summary(const Arguments& arguments, const Console& console) {
  return console.write_report(summarise(scope_of(arguments)));
}

ExitCode run_search(const Arguments& arguments, const Console& console) {
  const std::string given = arguments.text("--limit", "50");
  const std::size_t limit = parse_integer<std::size_t>(given).value_or(0);
  if (limit == 0) throw InputError(fmt::format("--limit takes a number from 1 up, not '{}'.", given));
  return console.write_report(search_nodes(scope_of(arguments), arguments.text("TEXT"), 0, limit));
}

ExitCode run_lineage(const Arguments& arguments, const Console& console) {
  if (!arguments.has("SUBJECT")) return console.write_report(list_lineage(scope_of(arguments), !console.wants_json()));
  return console.write_report(trace_lineage(scope_of(arguments), arguments.text("SUBJECT")));
}

ExitCode run_export(const Arguments& arguments, const Console& console) {
  const Workspace workspace = workspace_of(arguments);
  const Conversion conversion = export_schema({workspace.graph, arguments.text("--estate")}, arguments.list("--node"),
                                              target_of(arguments, workspace.configuration));
  console.write_result(console.wants_json() ? pretty_json(to_json(conversion, "")) : conversion.text());
  if (!console.wants_json()) console.inform(ledger_summary(conversion.ledger, arguments.has("--verbose")));
  return kGateHeld;
}

ExitCode run_validate(const Arguments& arguments, const Console& console) {
  return console.write_report(validate_document(scope_of(arguments), arguments.text("--type"),
                                                *read_source(arguments.text("DOCUMENT"), encoding_of(arguments))));
}

ExitCode run_annotate(const Arguments& arguments, const Console& console) {
  return console.write_report(
      annotate(scope_of(arguments), arguments.text("SUBJECT"),
               {arguments.find("--description"), arguments.find("--maps-to"), arguments.find("--owner")}));
}

}  // namespace

Commands meaning_commands() {
  const Option subject = required("SUBJECT", "", "A dataset or field, by its subject or id");
  return {
      {"summary", "Count what the project governs", "summary", with_scope_options({}), run_summary},
      {"search", "Find datasets and fields by name, description, owner or mapping", "search email",
       with_scope_options(
           {required("TEXT", "", "In any letter case"), {"--limit", "N", "The most matches to show (default: 50)"}}),
       run_search},
      {"lineage",
       "Show what feeds a subject and what it feeds",
       "lineage public.users --format mermaid",
       with_scope_options({{"SUBJECT", "", "A dataset or field, by its subject or id; without one, every edge"}}),
       run_lineage,
       {"markdown", "json", "mermaid"}},
      {"export",
       "Write what is governed as a schema, or with --to mermaid as a diagram",
       "export --to jsonschema --node public.users",
       with_scope_options(with_target_options({repeatable("--node", "SUBJECT", "Only this and what it reaches")})),
       run_export,
       {"text", "json"}},
      {"validate", "Check JSON, or JSON Lines, against a governed type", "validate rows.jsonl --type public.users",
       with_scope_options({required("DOCUMENT", "", "A file, or - for standard input"),
                           required("--type", "SUBJECT", subject.help), encoding_option()}),
       run_validate},
      {"annotate", "Describe, map or assign a subject; an empty text takes that away",
       "annotate public.users.email --maps-to https://schema.org/email",
       with_scope_options({subject,
                           {"--description", "TEXT", "What it means"},
                           {"--maps-to", "URI", "The term of a standard that it stands for"},
                           {"--owner", "NAME", "Who answers for it"}}),
       run_annotate},
  };
}

}  // namespace coremodels
