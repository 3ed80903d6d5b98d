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
  bool is_origin = false;        // the schema was taken from the catalog of such a server
  bool declares_members = true;  // otherwise what is nested is semi-structured, as loaders make it
  bool is_script = true;         // otherwise nothing is written as a source's SQL spelled it
  std::string_view if_empty = "-- The source defines no types.\n";
  Nested nested = Nested::Native;
  bool has_package = false;  // the user named the schema that the tables go in
};

// For a dialect with nested types: decides which records are tables, and where a column stops declaring its members.
void nest_records(Schema& schema, const Dialect& dialect, Tally& tally);
// Before that, while a script's types can still be told from its tables.
void inline_composite_types(Schema& schema, Tally& tally);
void lower(Schema& schema, const Target& target, Tally& tally);
std::string encode(const Schema& schema, const Target& target, Tally& tally);

}  // namespace coremodels::sql
