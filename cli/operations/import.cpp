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
  report.markdown = fmt::format(
      "# {} Import — {}\n\n{} {} dataset(s), {} field(s) of governed datasets and {} lineage edge(s). {} dataset(s) "
      "were governed already.\n",
      record.vendor, markdown::text(record.name), dry_run ? "Dry run: would add" : "Added", counts.datasets_added,
      counts.fields_added, counts.edges_added, counts.datasets_skipped);
  if (!lossiness.empty()) report.markdown += "\n" + ledger_table(lossiness);
  return report;
}

// Artifacts that name another project than the vendor's only estate was named after start an estate of their own.
EstateRecord record_for(const Project& project, EstateName wanted, const std::string& own_name) {
  EstateRecord found = project.find(wanted, own_name);
  if (!wanted.name.empty() || own_name.empty() || found.facts["project"].text() != found.name) return found;
  wanted.name = own_name;
  return project.find(wanted);
}

}  // namespace

Write import_estate(GraphChoice graph, const Submission& submission, bool dry_run) {
  const Reading fresh = submission.read();  // before the graph is opened, so bad input leaves no file
  graph.is_named = false;                   // a dry run may be of the first import
  Project project(graph, dry_run ? Store::Access::Read : Store::Access::Write, !dry_run);
  EstateRecord record = record_for(project, submission.estate, fresh.name);
  Estate governed = record.is_stored() ? project.open(record).load() : Estate{};
  const ImportCounts counts = add_what_is_new(submission.estate.connector, governed, fresh.estate);
  Report report = report_on(record, counts, fresh.lossiness, dry_run);
  report.json.add("fetchProblems", Value::strings(submission.fetch_problems));
  if (dry_run) return Write(std::move(report));

  StoredEstate stored = project.open(record);
  bool has_changed = counts.adds_anything() || !record.is_stored();
  if (has_changed) {
    const bool is_first = !record.is_stored();
    record = {record.vendor, record.name, current_timestamp(), fingerprint(fresh.estate), to_json(counts), fresh.facts};
    if (!fresh.name.empty()) record.facts.slot("project") = fresh.name;
    stored.save(governed, true);
    if (!is_first) stored.save(StoredEstate::Snapshot::Imported, fresh.estate);
    stored.save(record);
    Value detail = record.counts;
    detail.add("fingerprint", record.fingerprint);
    stored.add_event({record.imported_at, "import", "", detail});
  }
  for (const std::string& space : project.chosen_spaces()) {
    for (const Dataset& dataset : fresh.estate.datasets)
      has_changed |= stored.put_in_space(fresh.estate.type_of(dataset).path, space);
  }
  return project.finish(std::move(report), has_changed);
}

}  // namespace coremodels
