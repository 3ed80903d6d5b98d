#include "connectors/registry.hpp"

#include <fmt/core.h>

#include <array>

#include "connectors/airbyte/airbyte.hpp"
#include "connectors/airflow/airflow.hpp"
#include "connectors/dbt/dbt.hpp"
#include "connectors/schema/schema.hpp"
#include "connectors/snowflake/snowflake.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "core/text/suggestions.hpp"

namespace coremodels {

std::span<const Connector> all_connectors() {
  static const std::array connectors{airbyte::connector(), airflow::connector(), snowflake::connector(),
                                     dbt::connector(), schema_files::connector()};
  return connectors;
}

const Connector& connector_named(std::string_view vendor) {
  std::vector<std::string> names;
  for (const Connector& connector : all_connectors()) {
    if (connector.name == lower_case(vendor)) return connector;
    names.emplace_back(connector.name);
  }
  throw InputError(
      fmt::format("Unknown vendor '{}'. Use: {}.{}", vendor, join(names, " | "), did_you_mean(vendor, names)));
}

}  // namespace coremodels
