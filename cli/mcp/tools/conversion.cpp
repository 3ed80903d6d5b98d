#include <fmt/core.h>

#include "cli/mcp/schemas.hpp"
#include "cli/mcp/tool.hpp"
#include "cli/operations/folders.hpp"
#include "core/text/strings.hpp"
#include "formats/registry.hpp"

namespace coremodels::mcp {
namespace {

using namespace schema;

std::string names_of_formats(bool as_target) {
  std::vector<std::string> names;
  for (const Format& format : all_formats()) {
    if (as_target ? format.encode != nullptr : format.decode != nullptr) names.emplace_back(format.name);
  }
  return join(names, "|");
}

Member style_argument() { return {"style", one_of({"exact", "portable"})}; }

Member dialect_argument() {
  return {"vendor", text("For sql: postgres (default), mysql, sqlserver, sqlite or a warehouse.")};
}
Member version_argument() { return {"targetVersion", text("Such as draft-07.")}; }

std::vector<Member> target_arguments() {
  return {style_argument(),       dialect_argument(),      version_argument(),
          {"synapseOrg", text()}, {"synapseName", text()}, {"synapseVersion", text()}};
}

TransformRequest target_of(const Call& call, std::string format) {
  TransformRequest request;
  request.to = std::move(format);
  request.vendor = call.text("vendor");
  request.style = call.text("style", call.configuration().style);
  request.target_version = call.text("targetVersion");
  request.registration = {call.text("synapseOrg"), call.text("synapseName"), call.text("synapseVersion")};
  return request;
}

TransformRequest request_of(const Call& call) {
  const auto as_text = [](const std::unique_ptr<Source>& source) {
    return source ? std::optional(Text{source->name(), source->bytes()}) : std::nullopt;
  };
  TransformRequest request = target_of(call, call.text("targetFormat"));
  request.from = call.text("sourceFormat");
  request.source_vendor = call.text("sourceVendor");
  request.package = call.text("package");
  request.naming = call.text("naming");
  request.nested = call.text("nested");
  request.roots = call["rootTypes"].texts();
  request.hint = as_text(call.find_source("targetHintSchema", "targetHintPath"));
  request.hint_format = call.text("targetHintFormat");
  if (!call.text("guide").empty()) request.guide = as_text(call.find_source("guide", ""));
  request.plan = as_text(call.find_source("plan", ""));
  // An agent that names a file has no text to repeat as the hint.
  const bool is_implied = request.plan || request.guide || call.has("sourcePath");
  request.mapping = call.text("mappingKind", is_implied ? "" : "inferred");
  request.case_sensitive = call.has("caseInsensitive") && !call["caseInsensitive"].is_true();
  request.read_import = call.host.access.import_reader();
  return request;
}

Value transform(const Call& call) {
  TransformRequest request = request_of(call);
  // A local user, who is the operator too, is first told that the key is missing.
  if (call.host.is_remote() && lower_case(request.mapping) == "ai") call.require(MemberRole::Editor, "mappingKind=ai");
  const Transformer transformer(std::move(request));
  if (transformer.calls_out()) call.require(MemberRole::Editor, "mappingKind=ai");
  const std::unique_ptr<Source> source = call.source("sourceSchema", "sourcePath");
  std::vector<std::filesystem::path> folders;
  if (call.has("sourcePath") || call.has("targetHintPath"))
    folders = import_folders(call["includePaths"].texts(), "", call.text("sourcePath"));
  return to_json(transformer.run(*source, std::move(folders)), source->name());
}

Tool transform_tool() {
  return {.name = "transform_schema",
          .title = "Convert a schema",
          .description =
              "Converts a schema from one format to another. Use it in place of translating by hand: the output is "
              "valid, and `lossiness` lists all that changed. For a straight conversion pass "
              "`sourceSchema` again as `targetHintSchema`. It needs no graph and stores nothing.",
          .arguments = joined(
              {project_id(),
               {"sourceFormat", text(names_of_formats(false))},
               {"sourceSchema", text("The schema's text.")},
               {"sourcePath", text("A local file or folder of migrations, in place of sourceSchema. Its imports are "
                                   "followed, and it needs no hint.")},
               {"includePaths", texts("More folders to look for the imports of sourcePath in.")},
               {"sourceVendor", text("The dialect of a sql source, where its text leaves that open.")},
               migrations_argument(),
               placeholders_argument(),
               {"targetFormat", text(names_of_formats(true))},
               {"targetHintFormat", text()},
               {"targetHintSchema", text("The schema to map toward. `inferred` needs one.")},
               {"targetHintPath", text("A local file, in place of targetHintSchema.")},
               {"mappingKind", text("inferred (default) | explicit | ai. `ai` sends the schema to the Anthropic API.")},
               {"guide", text("For explicit, the mapping guide as JSON text; for ai, free text.")},
               {"plan", text("The `plan` of an earlier result as JSON text, to replay it.")},
               {"caseInsensitive", boolean("Whether inferred matching ignores letter case (default true).")},
               {"rootTypes", texts("Only these types and what they reach.")},
               {"package", text("The output's namespace.")},
               {"naming", one_of({"source", "snake", "idiomatic"})},
               {"nested", one_of({"tables", "flatten", "json"}, "Nested records in a flat target.")}},
              target_arguments()),
          .required = {"sourceFormat", "targetFormat"},
          .run = transform,
          .is_open_world = true};
}

// With no format of its own, it takes `targetFormat`.
Tool export_tool(const std::string& format, std::string_view title, std::vector<Member> own) {
  return {.name = "export_" + (format.empty() ? "schema" : format),
          .title = fmt::format("Export as {}", title),
          .description = fmt::format(
              "Writes governed types as {}, with a ledger. Narrow it with nodeIds: ids or subjects.", title),
          .arguments = joined(joined(scope_arguments(), {{"nodeIds", texts()}}), std::move(own)),
          .required = format.empty() ? std::vector<std::string>{"targetFormat"} : std::vector<std::string>(),
          .run = [format](const Call& call) {
            return to_json(export_schema(call.scope(), call["nodeIds"].texts(),
                                         target_of(call, call.text("targetFormat", format))),
                           "");
          }};
}

}  // namespace

Tools conversion_tools() {
  Tools tools{transform_tool()};
  for (const char* name : {"jsonschema", "shex", "avro", "linkml", "sql", "owl", "jsonld"}) {
    const Format& format = target_format(name);
    std::vector<Member> own{style_argument()};
    if (!format.vendors.empty()) own.push_back(dialect_argument());
    if (!format.versions.empty()) own.push_back(version_argument());
    tools.push_back(export_tool(name, format.title, std::move(own)));
  }
  tools.push_back(export_tool(
      "", "any format", joined({{"targetFormat", text(names_of_formats(true) + "|mermaid")}}, target_arguments())));
  return tools;
}

}  // namespace coremodels::mcp
