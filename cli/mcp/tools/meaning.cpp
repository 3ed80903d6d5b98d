#include "cli/mcp/schemas.hpp"
#include "cli/mcp/tool.hpp"
#include "cli/operations/administer.hpp"
#include "core/text/json.hpp"

namespace coremodels::mcp {
namespace {

using namespace schema;

std::vector<Member> with_scope(std::vector<Member> own) { return joined(scope_arguments(), std::move(own)); }

Tool projects_tool() {
  return {.name = "list_projects",
          .title = "List projects",
          .description = "Lists the graph's projects. Use it to find the graphProjectId that other tools take.",
          .run = [](const Call& call) { return list_projects(call.graph(), call.host.visibility()).json; }};
}

Tool summary_tool() {
  return {.name = "get_project_summary",
          .title = "Summarise a project",
          .description =
              "Counts the types, elements and taxonomies of a project, and lists its estates and datasets "
              "with their ids. Use it to learn what exists before exporting.",
          .arguments = with_scope({}),
          .run = [](const Call& call) { return summarise(call.scope()).json; }};
}

Tool mixins_tool() {
  return {.name = "get_mixins_and_relation_groups",
          .title = "List mixins and relation groups",
          .description =
              "Lists the vendor metadata that nodes carry, and the kinds of relation between them. Use it to "
              "learn what can be selected or filtered on under `mixins`.",
          .arguments = with_scope({}),
          .run = [](const Call& call) { return list_mixins_and_relations(call.scope()).json; }};
}

Value search(const Call& call) {
  constexpr std::size_t kDefaultLimit = 50;
  const std::size_t end = call.window.offset_of("results") + call.window.limit_or(kDefaultLimit);
  Value found = search_nodes(call.scope(), call.text("query"), 0, end).json;
  const auto total = static_cast<std::size_t>(found["total"].integer().value_or(0));
  if (total > end) found.add("omitted", Value::object({{"results", total - end}}));
  return found;
}

Tool search_tool() {
  constexpr int kLongestQuery = 500;
  Value query = text("Text to look for, in any letter case.");
  query.add("maxLength", kLongestQuery);
  return {.name = "search_nodes",
          .title = "Search datasets and fields",
          .description =
              "Finds datasets and fields of any vendor by name, description, owner or mapping, 50 at a time. "
              "Use it to learn what a field means and which values it allows.",
          .arguments = with_scope({{"query", std::move(query)}}),
          .required = {"query"},
          .run = search};
}

Tool lineage_tool() {
  return {.name = "get_lineage",
          .title = "Trace lineage",
          .description =
              "Lists what feeds a dataset or field and what it feeds, across vendors, nearest first. Use it "
              "to learn what a change would touch.",
          .arguments = with_scope({{"subject", text("A dataset or field, by its subject or id.")}}),
          .required = {"subject"},
          .run = [](const Call& call) { return trace_lineage(call.scope(), call.text("subject")).json; }};
}

Value validate(const Call& call) {
  const bool is_tree = call.has("document") && !call["document"].is_string();
  const std::unique_ptr<Source> document = is_tree && !call.has("documentPath")
                                               ? std::make_unique<Source>("<document>", pretty_json(call["document"]))
                                               : call.source("document", "documentPath");
  Value verdict = validate_document(call.scope(), call.text("type"), *document).json;
  const std::int64_t unlisted = verdict["errorCount"].integer().value_or(0) - std::ssize(verdict["errors"].items());
  if (unlisted > 0) verdict.add("omitted", Value::object({{"errorsBeyondThoseListed", unlisted}}));
  return verdict;
}

Tool validate_tool() {
  return {.name = "validate_json",
          .title = "Validate JSON against a governed type",
          .description =
              "Checks a JSON document, or JSON Lines, against a type of the project. Use it to test sample "
              "data: each error comes with its path.",
          .arguments =
              with_scope({{"type", text("A dataset or field, by its subject or id.")},
                          {"document", any_of({text(), any_object()}, "JSON or JSON Lines as text, or one object.")},
                          {"documentPath", text("A local file, in place of document.")}}),
          .required = {"type"},
          .run = validate};
}

}  // namespace

Tools meaning_tools() {
  return {projects_tool(), summary_tool(), mixins_tool(), search_tool(), lineage_tool(), validate_tool()};
}

}  // namespace coremodels::mcp
