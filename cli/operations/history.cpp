#include <fmt/core.h>

#include "cli/operations/govern.hpp"
#include "core/report/badge.hpp"
#include "core/report/markdown.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

std::string summary_of(const Event& event) {
  const Value& detail = event.detail;
  if (event.action == "audit")
    return fmt::format("{} errors, {} warnings, {} info", detail["errorCount"].text(), detail["warningCount"].text(),
                       detail["infoCount"].text());
  if (event.action == "import")
    return fmt::format("{} dataset(s) and {} field(s) added", detail["datasetsAdded"].text(),
                       detail["fieldsAdded"].text());
  std::vector<std::string> changes;
  for (const Value& change : detail["changes"].items())
    changes.push_back(change["subject"].text() + " " + change["code"].text());
  return fmt::format("{} ({})", detail["reason"].text(), join(changes, ", "));
}

}  // namespace

Report estate_history(const GraphChoice& graph, const EstateName& estate) {
  Project project(graph, Store::Access::Read);
  const EstateRecord record = project.find_imported(estate);
  Value events = Value::array();
  std::string table = markdown::table_head({"When", "Action", "What"});
  for (const Event& event : project.open(record).history()) {
    Value entry = Value::object(
        {{"at", event.at}, {"action", event.action}, {"dataset", event.dataset.empty() ? Value() : event.dataset}});
    for (const Member& member : event.detail.members()) entry.add(member.key, member.value);
    events.push(std::move(entry));
    table += markdown::row({event.at, event.action, summary_of(event)});
  }
  return {Value::object({{"vendor", record.vendor}, {"projectName", record.name}, {"history", std::move(events)}}),
          fmt::format("# {} History — {}\n\n{}", record.vendor, markdown::text(record.name), table)};
}

std::string estate_badge(const GraphChoice& graph, const EstateName& estate) {
  Project project(graph, Store::Access::Read);
  const EstateRecord record = project.find_imported(estate);
  const std::optional<Event> last = project.open(record).last_recorded_audit();
  return badge_svg(estate.name.empty() ? record.vendor + " audit" : record.key(), last ? last->detail : Value());
}

}  // namespace coremodels
