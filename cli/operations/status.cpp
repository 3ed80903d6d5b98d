#include <fmt/core.h>

#include "cli/operations/govern.hpp"
#include "connectors/registry.hpp"
#include "core/report/markdown.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

std::string capabilities_of(const Connector& connector) {
  return connector.generate != nullptr ? "Import, Audit, Generate" : "Import, Audit";
}

Value to_json(const EstateRecord& record) {
  const bool is_imported = !record.id.empty();
  const Value& counts = record.counts;
  const Value state = Value::object({
      {"vendor", record.vendor},
      {"projectName", record.name},
      {"importedAt", record.imported_at},
      {"sourceFingerprint", record.fingerprint},
      {"counts", fmt::format("fieldsAdded={}, lineageAdded={}, lineageSkipped={}, nodesEnriched={}",
                             counts["fieldsAdded"].text(), counts["lineageEdgesAdded"].text(),
                             counts["lineageEdgesSkipped"].text(), counts["nodesEnriched"].text())},
      {"facts", compact_json(record.facts)},
  });
  return Value::object({{"vendor", record.vendor},
                        {"imported", is_imported},
                        {"state", is_imported ? state : Value()},
                        {"governedDatasets", record.datasets}});
}

std::string estates_table(const std::vector<EstateRecord>& records) {
  if (records.empty()) return "Nothing has been imported.\n";
  std::string table = markdown::table_head({"Estate", "Governed datasets", "Last import", "Fingerprint"});
  for (const EstateRecord& record : records) {
    table += markdown::row(
        {record.vendor + ":" + record.name, std::to_string(record.datasets), record.imported_at, record.fingerprint});
  }
  return table;
}

}  // namespace

Report estate_status(const GraphChoice& graph, const EstateName& estate) {
  const EstateRecord record = Project(graph, Graph::Access::Read).find(estate);
  return {to_json(record),
          fmt::format("# {} Status — {}\n\n{}", record.vendor, markdown::text(record.name),
                      estates_table(record.id.empty() ? std::vector<EstateRecord>() : std::vector{record}))};
}

Report overall_status(const GraphChoice& graph) {
  const Project project(graph, Graph::Access::Read);
  Report report;
  report.markdown = "# Status\n\n" + estates_table(project.estates()) + "\n" +
                    markdown::table_head({"Vendor", "Capabilities", "Artifacts"});
  for (const Connector& connector : all_connectors()) {
    Value artifacts;
    std::vector<std::string> notes;
    for (const ArtifactKind& kind : connector.artifacts) {
      const bool is_required = notes.empty();
      artifacts.push(
          Value::object({{"name", kind.name}, {"required", is_required}, {"description", kind.description}}));
      notes.push_back(fmt::format("{} ({})", kind.name, is_required ? "required" : "optional"));
    }
    report.json.slot("connectors")
        .push(Value::object({{"vendor", connector.name},
                             {"displayName", connector.title},
                             {"capabilities", capabilities_of(connector)},
                             {"artifacts", std::move(artifacts)}}));
    report.markdown += markdown::row({std::string(connector.name), capabilities_of(connector), join(notes, ", ")});
  }
  report.json.add("estates", Value::array());
  for (const EstateRecord& record : project.estates()) report.json.slot("estates").push(to_json(record));
  return report;
}

}  // namespace coremodels
