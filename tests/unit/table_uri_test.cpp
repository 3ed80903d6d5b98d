#include <doctest/doctest.h>

#include "connectors/airflow/airflow.hpp"

namespace coremodels {
namespace {

std::string table_at(const std::string& uri) {
  Type asset;
  asset.facts.emplace_back(Feature::Mixin, Value::object({{"uri", uri}}), Span{}, airflow::kVendor);
  const std::optional<TableName> name = airflow::table_of(asset);
  return name ? name->database + "|" + name->schema + "|" + name->table : "none";
}

TEST_CASE("an asset's URI names a table only under a database's scheme") {
  CHECK(table_at("snowflake://acme.eu-west-1/SHOP/RAW/ORDERS") == "SHOP|RAW|ORDERS");
  CHECK(table_at("snowflake://acme/SHOP.RAW.ORDERS") == "SHOP|RAW|ORDERS");
  CHECK(table_at("snowflake://SHOP.RAW.ORDERS") == "SHOP|RAW|ORDERS");
  CHECK(table_at("Postgres://db:5432/shop/public/order%20lines/?x=1") == "shop|public|order lines");
  CHECK(table_at("mysql://db:3306/shop/orders") == "|shop|orders");
  CHECK(table_at("bigquery://acme/shop/orders") == "acme|shop|orders");
  CHECK(table_at("bigquery://acme/shop.orders") == "acme|shop|orders");
  CHECK(table_at("snowflake://acme/SHOP/RAW") == "none");
  CHECK(table_at("snowflake://") == "none");
  CHECK(table_at("s3://lake/shop/raw/orders") == "none");
  CHECK(table_at("orders") == "none");
}

}  // namespace
}  // namespace coremodels
