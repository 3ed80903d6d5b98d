#include "connectors/snowflake/snowflake.hpp"
#include "core/model/facts/keys.hpp"
#include "core/transform/pipeline.hpp"
#include "formats/registry.hpp"
#include "formats/sql/write/script.hpp"

namespace coremodels::snowflake {
namespace {

// The key of a mixin that tells where a dataset goes: [database, schema, table], or null for no table.
constexpr const char* kPlace = "snowflake-table";

std::optional<sql::Place> place_of(const Type& record) {
  const Fact* place = find(record.facts, Feature::Mixin, kPlace);
  if (place == nullptr || place->value.is_null() || record.elements.empty()) return std::nullopt;
  const std::vector<std::string> parts = place->value.texts();
  return sql::Place{parts[0], parts[1], parts[2],
                    metadata_of(record.facts)["is_transient"].is_true() ? "TRANSIENT" : ""};
}

sql::Target target_for(const Schema& schema) {
  return {.dialect = sql::kSnowflake,
          .place_of = place_of,
          .is_origin = schema.format == kVendor,
          .declares_members = false,
          .if_empty = "-- The estate has no tables with known columns.\n"};
}

void lower(Schema& schema, const EncodeOptions& /*options*/, Tally& tally) {
  sql::lower(schema, target_for(schema), tally);
  for (Type& type : schema.types) {
    for (Fact& fact : type.facts) {
      if (is_key(fact.feature)) fact.key.clear();  // Snowflake names them
    }
    const Fact* place = find(type.facts, Feature::Mixin, kPlace);
    if (place == nullptr || !type.is(Type::Kind::Record)) continue;
    if (!place_of(type)) {
      tally.note(type, Cause::TypeDropped,
                 place->value.is_null() ? "The dataset is no table."
                                        : "No column of the dataset is known, and a table needs one.");
    } else if (is_view(type)) {
      tally.note(type, Cause::Reshaped, "The view's query is not known, so it is a table with the view's columns.");
    }
  }
}

Value encode(const Schema& schema, const EncodeOptions& /*options*/, Tally& tally) {
  return sql::encode(schema, target_for(schema), tally);
}

}  // namespace

Generated generate_ddl(const Estate& estate, const Connector& origin) {
  Schema schema = to_schema(estate);
  for (const Dataset& dataset : estate.datasets) {
    Type& type = schema.types[dataset.type];
    std::optional<TableName> place =
        origin.table_of != nullptr ? origin.table_of(type) : TableName{"", type.scope, type.name};
    if (place && place->schema.empty()) place->schema = type.scope;
    Value parts = place ? Value::strings({place->database, place->schema, place->table}) : Value();
    type.facts.emplace_back(Feature::Mixin, std::move(parts), Span{}, kPlace);
  }
  const Format ddl{.name = "snowflake-ddl", .title = sql::kSnowflake.title, .lower = lower, .encode = encode};
  translate_for(ddl, schema);
  schema.format = origin.name;
  Conversion conversion = convert(std::move(schema), ddl, {});
  return {{{"schema.sql", conversion.text()}}, std::move(conversion.ledger)};
}

}  // namespace coremodels::snowflake
