#include "cli/mcp/schemas.hpp"
#include "cli/mcp/tools/artifacts.hpp"
#include "cli/operations/folders.hpp"
#include "cli/operations/write_migration.hpp"

namespace coremodels::mcp {
namespace {

using namespace schema;

Member mode_argument() {
  return {"mode", one_of({"full", "backward", "forward"},
                         "For schemas: whether new readers of old data (backward), old readers of new data (forward) "
                         "or both (the default) must go on.")};
}

// The markdown says again what the findings say, so it gets the lesser part of the reply.
Gate gate_of(const Call& call) {
  return {.policy = call.configuration().policy, .markdown_room = std::min(kRoomInComment, call.window.bytes() / 3)};
}

Value verdict_of(Report report) {
  for (const char* key : {"codes", "driftedObjects", "fingerprint"}) report.json.erase(key);
  if (report.json["waived"].items().empty()) report.json.erase("waived");
  return std::move(report.json);
}

Value audit(const Call& call) {
  const std::unique_ptr<Intake> intake = gather_artifacts(call);
  Value verdict = verdict_of(
      audit_estate(call.graph(), intake->submission(), {gate_of(call), call["allowNoBaseline"].is_true()}).commit());
  verdict.erase("lossiness");
  return verdict;
}

struct Version {
  Version(const Call& call, const std::string& side)
      : source(call.source(side + "Schema", side + "Path")),
        format(call.text(side + "Format", call.text("sourceFormat"))) {
    context.vendor = call.text("sourceVendor");
    context.read_file = call.host.access.import_reader();
    if (call.has(side + "Path")) context.folders = import_folders(call["includePaths"].texts(), "", source->name());
  }

  Artifact artifact() { return {"schema", source.get(), &context, format}; }

  std::unique_ptr<Source> source;
  std::string format;
  DecodeContext context;
};

Value diff(const Call& call) {
  Version old_version(call, "old");
  Version new_version(call, "new");
  const Artifact before = old_version.artifact();
  const Artifact after = new_version.artifact();
  const std::string title = before.source->name() + " → " + after.source->name();
  const FileVersions file{after.source->name(), &before, &after};
  if (const Connector* vendor = vendor_of(file)) {
    const auto submission_of = [&](const Artifact& side) {
      return Submission{EstateName(std::string(vendor->name)), {{vendor->artifacts.front().name, side.source}}};
    };
    return verdict_of(diff_estates(title, {{submission_of(before), submission_of(after)}}, gate_of(call)));
  }
  return verdict_of(
      diff_schemas(title, {file}, compatibility_named(call.text("mode")), gate_of(call), call.text("rules")));
}

Value migration(const Call& call) {
  Version old_version(call, "old");
  Version new_version(call, "new");
  return write_migration({.schemas = {old_version.artifact(), new_version.artifact()},
                          .vendor = call.text("vendor"),
                          .renames = call["renames"].texts()})
      .json;
}

// `more` follows those that give an old schema and a new one.
std::vector<Member> version_arguments(std::vector<Member> more) {
  return joined({project_id(),
                 {"oldSchema", text("Its text.")},
                 {"newSchema", text("Its text.")},
                 {"oldPath", text("A local file or folder of migrations, in place of oldSchema.")},
                 {"newPath", text("Likewise, in place of newSchema.")},
                 {"includePaths", texts("More folders to look for the files' imports in.")},
                 {"sourceFormat", text("Of both, if the content leaves it open.")},
                 {"oldFormat", text("If the two differ.")},
                 {"newFormat", text()},
                 {"sourceVendor", text("The dialect of SQL.")},
                 {"rules", one_of({"file", "package", "wire-json", "wire"}, "For protobuf: buf's category.")},
                 migrations_argument(),
                 placeholders_argument()},
                std::move(more));
}

}  // namespace

Tools gate_tools() {
  return {
      {.name = "diff_schemas",
       .title = "Compare two versions of a schema",
       .description =
           "Lists the changes between two versions of a schema, in one format or two, or of a vendor's "
           "first artifact, such as a dbt manifest. Use it before changing "
           "a schema that others rely on: an errorCount above zero means a breaking change. It needs no graph.",
       .arguments = version_arguments({mode_argument()}),
       .run = diff},
      {.name = "write_migration",
       .title = "Write a SQL migration",
       .description = "Writes the script that takes a database from one schema to another and keeps its rows. It runs "
                      "nothing. Show the user each entry of destructive first: a rename is never guessed.",
       .arguments = version_arguments({{"vendor", text("The database's dialect.")},
                                       {"renames", texts("Each as table.column=new_name or table=new_name.")}}),
       .required = {"vendor"},
       .run = migration},
      {.name = "audit_vendor_project",
       .title = "Audit a vendor's artifacts",
       .description = "Holds fresh artifacts against what the project governs, and against the vendor's rules. Use it, "
                      "not a second import, to learn what changed. An errorCount above zero fails the gate; a count "
                      "that is absent is zero. It writes nothing.",
       .arguments =
           joined(artifact_arguments(),
                  {mode_argument(), {"allowNoBaseline", boolean("An estate that was never imported is no error.")}}),
       .required = {"vendor"},
       .run = audit,
       .is_open_world = true},
  };
}

}  // namespace coremodels::mcp
