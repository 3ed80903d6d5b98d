#include "core/audit/import.hpp"

#include <fmt/core.h>

#include "cli/operations/govern.hpp"
#include "core/compare/digests.hpp"
#include "core/report/ledger_report.hpp"
#include "core/report/markdown.hpp"
#include "core/text/calendar.hpp"

namespace coremodels {
namespace {

Value to_json(const ImportCounts& counts) {
  return Value::object({{"datasetsAdded", counts.datasets_added},
                        {"datasetsSkippedExisting", counts.datasets_skipped},
                        {"fieldsAdded", counts.fields_added},
                        {"lineageEdgesAdded", counts.edges_added},
                        {"lineageEdgesSkipped", counts.edges_skipped},
                        {"nodesEnriched", counts.nodes_enriched}});
}

Report report_on(const EstateRecord& record, const ImportCounts& counts, const Ledger& lossiness, bool dry_run) {
  Report report;
  report.json = Value::object({{"success", true}, {"vendor", record.vendor}, {"projectName", record.name}});
  const Value counted = to_json(counts);
  for (const Member& count : counted.members()) report.json.add(count.key, count.value);
  report.json.add("lossiness", to_json(lossiness, ""));
  report.json.add("errors", Value::array());
  report.json.add("fetchProblems", Value::array());
  report.markdown = fmt::format(
      "# {} Import — {}\n\n{} {} dataset(s), {} field(s) of governed datasets and {} lineage edge(s). {} dataset(s) "
      "were governed already.\n",
      record.vendor, markdown::text(record.name), dry_run ? "Dry run: would add" : "Added", counts.datasets_added,
      counts.fields_added, counts.edges_added, counts.datasets_skipped);
  if (!lossiness.empty()) report.markdown += "\n" + ledger_table(lossiness);
  return report;
}

}  // namespace

Report import_estate(GraphChoice graph, const EstateName& estate, const std::vector<Artifact>& artifacts,
                     bool dry_run) {
  const Reading fresh =
      read_estate(estate.connector, artifacts);  // before the graph is opened, so bad input leaves no file
  graph.is_named = false;                        // a dry run may be of the first import
  Project project(graph, dry_run ? Graph::Access::Read : Graph::Access::Write);
  GovernedEstate governed = project.load(estate, fresh.name);
  const ImportCounts counts = add_what_is_new(estate.connector, governed.estate, fresh.estate);
  if (!dry_run && (counts.adds_anything() || governed.record.id.empty())) {
    governed.record.imported_at = current_timestamp();
    governed.record.fingerprint = fingerprint(fresh.estate);
    governed.record.counts = to_json(counts);
    governed.record.facts = fresh.facts;
    project.save(governed);
  }
  return report_on(governed.record, counts, fresh.lossiness, dry_run);
}

}  // namespace coremodels
