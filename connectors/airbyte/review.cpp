// Changes to a connection that leave its catalog as it was.
#include <fmt/core.h>

#include "connectors/airbyte/airbyte.hpp"
#include "connectors/airbyte/mappers.hpp"
#include "connectors/metadata.hpp"
#include "core/text/strings.hpp"

namespace coremodels::airbyte {
namespace {

// Empty unless a connection told of the stream.
std::string landing_of(const Type& stream) {
  const Value& metadata = vendor_metadata(stream.facts, kVendor);
  if (metadata["prefix"].is_null() && metadata["namespace_definition"].is_null()) return "";
  const TableName name = table_of(stream).value();
  return name.schema.empty() ? name.table : name.schema + "." + name.table;
}

void report(const Type& stream, Severity severity, std::string_view code, std::string_view what,
            const std::string& before, const std::string& after, std::string detail, std::vector<Finding>& findings) {
  Finding& finding = findings.emplace_back(finding_on(
      stream, severity, code, fmt::format("The {} went from {} to {}.", what, before, after), std::move(detail)));
  finding.before = before;
  finding.after = after;
}

void review_stream(const Type& was, const Type& now, std::vector<Finding>& findings) {
  const std::string landed = landing_of(was);
  const std::string lands = landing_of(now);
  if (!landed.empty() && !lands.empty() && lower_case(landed) != lower_case(lands))
    report(now, Severity::Error, "dataset-removed", "table that it lands in", landed, lands, "The old one goes stale.",
           findings);
  const std::string& old_mode = vendor_metadata(was.facts, kVendor)["destination_sync_mode"].text();
  const std::string& new_mode = vendor_metadata(now.facts, kVendor)["destination_sync_mode"].text();
  if (old_mode.ends_with("dedup") && !new_mode.empty() && !new_mode.ends_with("dedup"))
    report(now, Severity::Warning, "constraint-relaxed", "sync mode", old_mode, new_mode,
           "Rows are no longer deduplicated by their key.", findings);
  for (const Element& field : now.elements) {
    const auto was_plain = [&](const Element& old) { return old.name == field.name && !is_masked(old); };
    if (!is_masked(field) || std::ranges::none_of(was.elements, was_plain)) continue;
    findings.push_back(finding_on(now, Severity::Error, "field-removed", "The field now lands hashed or encrypted."));
    findings.back().field = subject_part(field.name);
  }
}

}  // namespace

std::vector<Finding> review(Estate& governed, Estate& fresh) {
  std::vector<Finding> findings;
  const DatasetsBySubject known = datasets_by_subject(governed);
  for (const Dataset& dataset : fresh.datasets) {
    const auto found = known.find(fresh.type_of(dataset).path);
    if (found == known.end()) continue;
    apply_mappers(governed.schema.types[found->second]);
    review_stream(governed.schema.types[found->second], fresh.type_of(dataset), findings);
  }
  return findings;
}

void check_connection(const Value& connection, std::vector<Finding>& findings) {
  const Value& status = connection["status"];
  const std::string& name = connection["name"].text();
  const auto flag = [&](Severity severity, std::string_view code, const Value& cause, const char* message) {
    findings.push_back({Section::Coverage, severity, code, name.empty() ? "connection" : name, "", message, "",
                        cause.where.position()});
  };
  if (connection["breakingChange"].is_true() || connection["schemaChange"].is_text("breaking")) {
    flag(Severity::Error, "not-compared", connection["breakingChange"],
         "Airbyte has stopped the connection for a breaking change, and still lists its old catalog. Refresh its "
         "schema.");
  } else if (lower_case(status.text()) == "deprecated") {
    flag(Severity::Error, "not-compared", status, "The connection is deleted, so its catalog proves nothing.");
  } else if (is_one_of(lower_case(status.text()), {"inactive", "locked"})) {
    flag(Severity::Warning, "check-skipped", status,
         "The connection is switched off, so its tables go stale and its catalog may be old.");
  }
}

}  // namespace coremodels::airbyte
