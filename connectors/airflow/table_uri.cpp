#include "connectors/airflow/airflow.hpp"
#include "core/text/strings.hpp"

namespace coremodels::airflow {
namespace {}  // namespace

// Airflow takes any text for a URI, so it is split and not parsed.
std::optional<TableName> table_of(const Type& dataset) {
  const std::string_view uri = metadata_of(dataset)["uri"].text();
  const std::size_t colon = uri.find("://");
  if (colon == std::string_view::npos) return std::nullopt;
  const std::string scheme = lower_case(uri.substr(0, colon));
  const bool has_no_schemas = is_one_of(scheme, {"mysql", "mariadb"});
  if (!has_no_schemas && !is_one_of(scheme, {"snowflake", "postgres", "postgresql", "redshift", "bigquery", "mssql",
                                             "trino", "databricks"})) {
    return std::nullopt;
  }
  const std::string_view rest = uri.substr(colon + 3);
  std::vector<std::string> parts = split(rest.substr(0, rest.find_first_of("?#")), '/');
  while (!parts.empty() && parts.back().empty()) parts.pop_back();
  // The authority is a server, unless it is all there is, or BigQuery's project.
  if (parts.size() > 1 && scheme != "bigquery") parts.erase(parts.begin());
  if (!parts.empty() && parts.size() < 3) {  // the dotted form, as OpenLineage writes it
    const std::vector<std::string> dotted = split(parts.back(), '.');
    parts.pop_back();
    parts.insert(parts.end(), dotted.begin(), dotted.end());
  }
  if (has_no_schemas && parts.size() == 2) parts.insert(parts.begin(), "");
  if (parts.size() != 3) return std::nullopt;
  return TableName{percent_decoded(parts[0]), percent_decoded(parts[1]), percent_decoded(parts[2])};
}

}  // namespace coremodels::airflow
