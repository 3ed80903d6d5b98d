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

std::size_t datasets_of(const EstateRecord& record, Project& project) {
  return record.is_stored() ? project.open(record).count_datasets() : 0;
}

Value to_json(const EstateRecord& record, Project& project) {
  const bool is_imported = record.is_stored();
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
                        {"governedDatasets", datasets_of(record, project)}});
}

std::string estates_table(const std::vector<EstateRecord>& records, Project& project) {
  if (records.empty()) return "Nothing has been imported.\n";
  std::string table = markdown::table_head({"Estate", "Governed datasets", "Last import", "Fingerprint"});
  for (const EstateRecord& record : records) {
    table += markdown::row(
        {record.key(), std::to_string(datasets_of(record, project)), record.imported_at, record.fingerprint});
  }
  return table;
}

}  // namespace

Report estate_status(const GraphChoice& graph, const EstateName& estate) {
  Project project(graph, Store::Access::Read);
  const EstateRecord record = project.find(estate);
  return {to_json(record, project),
          fmt::format("# {} Status — {}\n\n{}", record.vendor, markdown::text(record.name),
                      estates_table(record.is_stored() ? std::vector{record} : std::vector<EstateRecord>(), project))};
}

Report overall_status(const GraphChoice& graph) {
  Project project(graph, Store::Access::Read);
  Report report;
  report.markdown = "# Status\n\n" + estates_table(project.estates(), project) + "\n" +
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
  for (const EstateRecord& record : project.estates()) report.json.slot("estates").push(to_json(record, project));
  return report;
}

}  // namespace coremodels
