#include <fmt/core.h>

#include "cli/commands/command.hpp"
#include "cli/commands/setting.hpp"
#include "cli/commands/target_options.hpp"
#include "cli/operations/folders.hpp"
#include "cli/operations/write_migration.hpp"
#include "core/text/output.hpp"
#include "core/text/unicode.hpp"

namespace coremodels {
namespace {

struct Input {
  Input(const Arguments& arguments, std::string_view name)
      : source(read_schema(arguments.text(name), migration_options_of(arguments))), format(arguments.text("--from")) {
    protect(arguments.text(name), kInputRole);
    context.vendor = arguments.text("--source-vendor");
    context.encoding = encoding_of(arguments);
    context.folders = import_folders(arguments.list("--include"), "", source->name());
  }

  Artifact artifact() { return {"schema", source.get(), &context, format}; }

  std::unique_ptr<Source> source;
  std::string format;
  DecodeContext context;
};

// The script alone has no place for these.
void tell_the_rest(const Report& report, const Console& console, bool is_verbose) {
  constexpr std::size_t kMostListed = 50;
  std::size_t listed = 0;
  const std::vector<Value>& losses = report.json["lossiness"].items();
  for (const Value& loss : losses) {
    if (!is_verbose && (listed == kMostListed || loss["code"].is_text(describe(Cause::EdgeRelaxed).code))) continue;
    ++listed;
    console.inform(printable(fmt::format("{}: {}", loss["path"].text(), loss["explanation"].text())) + "\n");
  }
  if (listed < losses.size())
    console.inform(fmt::format("{} record(s) are left out here. --verbose lists all.\n", losses.size() - listed));
  for (const Value& entry : report.json["destructive"].items()) {
    const std::string line = printable(fmt::format("The script destroys data in {}.", entry["subject"].text())) + "\n";
    report.gate_held ? console.inform(line) : print_to_stderr(line);
  }
  if (!report.gate_held) print_to_stderr("Allow that with --allow-destructive, or name a rename with --rename.\n");
}

ExitCode run_migration(const Arguments& arguments, const Console& console) {
  require_folders(arguments.list("--include"));
  Input before(arguments, "OLD");
  Input after(arguments, "NEW");
  const Report report = write_migration({.schemas = {before.artifact(), after.artifact()},
                                         .vendor = arguments.text("--vendor"),
                                         .renames = arguments.list("--rename"),
                                         .allows_destructive = arguments.has("--allow-destructive"),
                                         .package = arguments.text("--package"),
                                         .naming = arguments.text("--naming"),
                                         .nested = arguments.text("--nested")});
  if (!console.format.empty() && console.format != "text") return console.write_report(report);
  console.write_result(report.json["script"].text());
  tell_the_rest(report, console, arguments.has("--verbose"));
  return report.gate_held ? kGateHeld : kGateFailed;
}

}  // namespace

Command migration_command() {
  return {"migration",
          "Write the SQL that takes a database from one schema to another",
          "migration db/migrations schema.sql --vendor postgres --rename orders.buyer=customer",
          with_shaping_options(with_migration_options({
              required("OLD", "", "The schema that the database was made from: a file, or a folder of migrations"),
              required("NEW", "", "The schema that it is to have"),
              required("--vendor", "VENDOR", "The database's dialect"),
              {"--from", "FORMAT", "The format of both, where extension and content leave it open"},
              {"--source-vendor", "VENDOR", "The dialect of SQL files, if it is not the database's"},
              repeatable("--rename", "OLD_SUBJECT=NEW_NAME", "A table or column that keeps its data under a new name"),
              flag("--allow-destructive", "Do not fail on a statement that destroys data"),
              repeatable("-I,--include", "DIR", "A folder to look for imports in"),
              verbose_option(),
          })),
          run_migration,
          {"text", "json", "markdown"}};
}

}  // namespace coremodels
