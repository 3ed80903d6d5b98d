#include "formats/sql/domains.hpp"

#include "formats/bigquery_schema/bigquery_schema.hpp"

namespace coremodels::bigquery_schema {

constexpr Domains kDomains{.of = [](const Scalar& scalar) { return sql::domain_of("", scalar, {}, sql::kBigQuery); }};

}  // namespace coremodels::bigquery_schema
