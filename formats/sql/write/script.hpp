#pragma once

#include "core/transform/context.hpp"
#include "core/transform/tally.hpp"
#include "formats/sql/dialects/dialect.hpp"

namespace coremodels::sql {

// Where a table goes. The first two may be empty.
struct Place {
  std::string database, schema, table;
  std::string_view kind{};  // what stands before TABLE
};

struct Target {
  const Dialect& dialect;
  Style style = Style::Exact;
  // Says which records are tables, in place of the schema's own names and scopes.
  std::optional<Place> (*place_of)(const Type& record) = nullptr;
  bool is_origin = false;  // the schema was taken from the catalog of such a server
  std::string_view if_empty = "-- The source defines no types.\n";
};

void lower(Schema& schema, const Target& target, Tally& tally);
std::string encode(const Schema& schema, const Target& target, Tally& tally);

}  // namespace coremodels::sql
