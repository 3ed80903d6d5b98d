#include "core/audit/accept.hpp"

#include <fmt/core.h>

#include <map>

#include "cli/operations/govern.hpp"
#include "core/report/audit_report.hpp"
#include "core/report/markdown.hpp"
#include "core/text/calendar.hpp"
#include "core/text/error.hpp"
#include "core/text/passwords.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

// One event a dataset, which stands beside that dataset in the text form.
void add_to_history(const std::vector<Finding>& settled, const std::string& reason, StoredEstate& stored) {
  std::map<std::string, Value> changes;
  for (const Finding& finding : settled)
    changes[finding.dataset].push(Value::object({{"code", finding.code}, {"subject", finding.subject()}}));
  const std::string now = current_timestamp();
  for (const auto& [dataset, list] : changes)
    stored.add_event({now, "accept", dataset, Value::object({{"reason", reason}, {"changes", list}})});
}

}  // namespace

Write accept_changes(const GraphChoice& graph, const Submission& submission, Acceptance acceptance) {
  hide_passwords(acceptance.reason);
  for (std::string& subject : acceptance.subjects) hide_passwords(subject);
  if (trim(acceptance.reason).empty()) throw InputError("The reason is empty. Say why the change is intended.");
  Reading fresh = submission.read();
  Project project(graph, acceptance.dry_run ? Store::Access::Read : Store::Access::Write);
  const EstateRecord record = project.find(submission.estate, fresh.name);
  if (!record.is_stored()) throw InputError(fmt::format("The estate {} has not been imported.", record.key()));
  StoredEstate stored = project.open(record);
  Estate governed = stored.load();
  const std::vector<Finding> settled =
      accept(submission.estate.connector, governed, std::move(fresh.estate), acceptance.subjects);
  const bool has_changed = !acceptance.dry_run && !settled.empty();
  if (has_changed) {
    stored.save(governed);
    add_to_history(settled, acceptance.reason, stored);
    for (const Finding& finding : settled) {
      for (const std::string& space : project.chosen_spaces()) stored.put_in_space(finding.dataset, space);
    }
  }

  Value accepted = Value::array();
  std::string table = markdown::table_head({"Code", "Subject", "Detail"});
  for (const Finding& finding : settled) {
    accepted.push(to_json(finding));
    table += markdown::row({std::string(finding.code), finding.subject(), finding.detail});
  }
  Report report{Value::object({{"success", true},
                               {"vendor", record.vendor},
                               {"projectName", record.name},
                               {"reason", acceptance.reason},
                               {"dryRun", acceptance.dry_run}})};
  report.json.add("accepted", std::move(accepted));
  report.markdown = fmt::format("# {} Accept — {}\n\n{} {} change(s).\n{}", record.vendor, markdown::text(record.name),
                                acceptance.dry_run ? "Dry run: would accept" : "Accepted", settled.size(),
                                settled.empty() ? "" : "\n" + table);
  return project.finish(std::move(report), has_changed);
}

}  // namespace coremodels
