#include <fmt/core.h>

#include "formats/sql/dialects/dialect.hpp"

namespace coremodels::sql {
namespace {

using enum Ability;
using enum Family;
using enum Lexeme;
using enum Syntax;

constexpr auto kPhrases = std::to_array<std::string_view>(
    {"::|~|deferrable", "[ ]", "comment on", "create extension|domain|unlogged|sequence|type", "as enum|identity",
     "table only", "owner to", "set search_path", "inherits|nextval|gen_random_uuid|num_nonnulls (", "partition of",
     "with|without time zone", "table|column if not exists", "timestamp default|(", "timestamp null default",
     "timestamp not null default", "default true|false|now", "add column"});
constexpr auto kMeanings = std::to_array<Meaning>({
    near("money", Fixed, Scalar::decimal(19, 2)),
    near("bit", Fixed, kText),
    {"name", Sized, kText, 63},
    {"time|time without time zone", Seconds, time_of_day(false, 6)},
    {"timetz|time with time zone", Seconds, time_of_day(true, 6)},
    {"timestamp|timestamp without time zone", Seconds, local(6)},
    {"timestamptz|timestamp with time zone", Seconds, instant(6)},
});
constexpr auto kPeriods = std::to_array<Extents::Years>({
    {Primitive::Time, "", kDayToItsEnd},
});
constexpr auto kIntegers = std::to_array<Types::Integer>({{"SMALLINT", Scalar::integer(16)},
                                                          {"INTEGER", Scalar::integer(32)},
                                                          {"BIGINT", Scalar::integer(64)},
                                                          {"NUMERIC(20,0)", Scalar::decimal(20, 0)}});

// A carriage return is spelled out, since editors and clients change line ends.
std::optional<std::string> literal(std::string_view text) {
  if (has_control_but(text, "\n\t\r")) return std::nullopt;
  if (text.find('\r') == std::string_view::npos) return enclose(text, '\'', '\'');
  return "E" + enclose(replace_all(replace_all(text, "\\", "\\\\"), "\r", "\\r"), '\'', '\'');
}

std::string comment(const Commented& on, const std::string& text) {
  if (on.column.empty()) return fmt::format("COMMENT ON {} {} IS {};\n", on.kind, on.quoted, text);
  return fmt::format("COMMENT ON COLUMN {}.{} IS {};\n", on.quoted, kPostgres.quote(on.column), text);
}

bool may_refer(const ColumnType& from, const ColumnType& to) {
  return from.holds.kind == to.holds.kind && from.holds.zoned == to.holds.zoned;
}

// Its size and its alignment in a row. A value of no fixed size that takes more than 24 bytes can be moved out.
std::pair<std::int64_t, int> storage_of(const ColumnType& type) {
  constexpr std::int64_t kMostKept = 24;
  const Scalar& holds = type.holds;
  if (type.is_array || type.is_large) return {kMostKept, 1};
  switch (holds.kind) {
    case Primitive::Boolean: return {1, 1};
    case Primitive::Integer:
    case Primitive::Float: return {std::max(holds.bits / 8, 1), std::max(holds.bits / 8, 1)};
    case Primitive::Decimal:
      return {holds.precision > 0 ? std::min<std::int64_t>(9 + holds.precision / 2, kMostKept) : kMostKept, 1};
    case Primitive::Uuid: return {16, 1};
    case Primitive::Date: return {4, 4};
    case Primitive::Time: return {holds.zoned ? 16 : 8, 8};
    case Primitive::Timestamp: return {8, 8};
    case Primitive::Duration: return {16, 8};
    default: return {std::min(1 + 4 * type.length.value_or(kMostKept), kMostKept), 1};
  }
}

// A row fits one page, with a bit for each column that says whether it is null.
std::array<double, 2> share_of_page(const ColumnType& type) {
  constexpr double kPageBytes = 8'136;
  return {(static_cast<double>(storage_of(type).first) + 1.0 / 8) / kPageBytes, 0};
}

int alignment_in_row(const ColumnType& type) { return storage_of(type).second; }

// Left to itself the server refuses a text that is too long, which a cast would cut.
std::string conversion(const std::string& column, const std::string& type, const Shape& from, const Shape& to) {
  using enum Primitive;
  const auto is_plain = [](const Shape& shape) {
    return shape.is(Shape::Kind::Scalar) && !has(shape.facts, Feature::NativeType);
  };
  const auto is_dated = [](const Shape& shape) { return shape.is(Date) || shape.is(Timestamp); };
  if (from.is(Bytes) && to.is(String)) return fmt::format(" USING convert_from({}, 'UTF8')", column);
  if (from.is(String) && to.is(Bytes)) return fmt::format(" USING convert_to({}, 'UTF8')", column);
  if (is_plain(to) && to.is(String)) return "";
  if (is_plain(from) && is_plain(to)) {
    const bool is_alike = from.scalar.kind == to.scalar.kind || (from.scalar.is_numeric() && to.scalar.is_numeric());
    if (is_alike || (is_dated(from) && is_dated(to)) || (from.is(Timestamp) && to.is(Time) && !to.scalar.zoned))
      return "";
    if (from.is(Boolean) && to.scalar.is_numeric()) return fmt::format(" USING {}::integer", column);
    if (from.scalar.is_numeric() && to.is(Boolean)) return fmt::format(" USING {} <> 0", column);
  }
  const bool is_json = to.is(Shape::Kind::Any) && !has(to.facts, Feature::Unresolved);
  if (is_json && !from.is(String) && !from.is(Shape::Kind::Any)) return fmt::format(" USING to_jsonb({})", column);
  if (type.ends_with(']') && !from.is(Shape::Kind::List) && !from.is(Shape::Kind::Any))
    return fmt::format(" USING CASE WHEN {0} IS NOT NULL THEN ARRAY[{0}::text]::{1} END", column, type);
  return fmt::format(" USING {}{}::{}", column, is_plain(from) && from.is(String) ? "" : "::text", type);
}

}  // namespace

constexpr Dialect kPostgres{
    .name = "postgres",
    .title = "Postgres",
    .known_as = "postgres|postgresql|redshift|cockroachdb|trino|presto|athena|greenplum|materialize|risingwave",
    .lexemes = {BackslashCommands, DollarQuotes, EscapeStrings, NestedComments},
    .syntax = {BareComparisons, BeginAtomic, CutsLongNames, EmptyTables, MatchesMindCase, PartialIndexes,
               SequenceNamesAsText, Sequences, TablesAreTypes, UserTypes},
    .abilities = {AnyAction, Arrays, Checks, CoveringIndexes, JsonType, OwnedSequences, ReferencesInAnyOrder, Restrict,
                  Schemas, TrailingSpaceInNames},
    .marks = {.phrases = kPhrases,
              .types = "bigserial|smallserial|serial|jsonb|bytea|timestamptz|timetz|uuid|inet|citext|tsvector|interval|"
                       "boolean|bool|json|money|xml"},
    .words = {.built_in_first = "date|time|timestamp|interval|text|name|char|money|numeric|bool|bit|uuid|json|xml|inet|"
                                "point|line|path|box|circle|polygon"},
    .alter = {.add_another = ",\n  ADD ", .other_additions = ""},
    .names = {.folding = Names::Folding::Lower,
              .identity = nullptr,
              .default_schema = "public",
              .system_tables = "pg_*",
              .system_columns = "xmin|xmax|cmin|cmax|ctid|tableoid",
              .made_up = "*_pkey|*_key|*_seq"},
    .limits = {.name = 63,
               .columns = 1600,
               .share_of_row = share_of_page,
               .alignment_in_row = alignment_in_row,
               .key_columns = 32,
               .varchar = 10'485'760,
               .digits = 1000},
    .types = {.read = kMeanings,
              .bytes = "BYTEA",
              .integers = kIntegers,
              .decimal = "NUMERIC",
              .uuid = "UUID",
              .zoned_time = "TIMETZ",
              .zoned_timestamp = "TIMESTAMPTZ",
              .duration = "INTERVAL",
              .json = "JSONB",
              .stated = "char|character|inet|cidr|macaddr|macaddr8|money|bit|varbit|bit varying|oid|pg_lsn|tsvector|"
                        "tsquery|int4range|int8range|numrange|tsrange|tstzrange|daterange",
              .stated_loose = "json|xml|jsonpath|point|line|lseg|box|path|polygon|circle"},
    .extents = {.text = 0,
                .decimals = edge_value::kNan,
                .unsized_decimals = edge_value::kNonFinite,
                .dates = edge_value::kFarYears,
                .periods = kPeriods},
    .literals = {.text = literal, .bytes = "'\\x{}'"},
    .defaults = {.counters = Defaults::Counters::Integers,
                 .counter = "GENERATED BY DEFAULT AS IDENTITY",
                 .new_uuid = "gen_random_uuid()",
                 .utc_now = "(CURRENT_TIMESTAMP AT TIME ZONE 'UTC')"},
    .conditions = {.characters = "char_length({})",
                   .bytes = "octet_length({})",
                   .text_bytes = "octet_length({})",
                   .matches = "{} ~ {}",
                   .is_array = "jsonb_typeof({}) = 'array'",
                   .is_object = "jsonb_typeof({}) = 'object'",
                   .items = "jsonb_array_length({})",
                   .as_json = "{}::jsonb",
                   .count_set = "num_nonnulls({})"},
    .regex = {.wider_sets = "w", .dot_takes_line_breaks = true},
    .keys = {.may_refer = may_refer},
    .ddl = {.comment = comment},
    .changes = {.move_table = "ALTER TABLE {table} SET SCHEMA {name}",
                .set_type = "ALTER TABLE {table} ALTER COLUMN {column} TYPE {type}",
                .conversion = conversion,
                .add_counter = "ALTER TABLE {table} ALTER COLUMN {column} ADD {value}",
                .drop_counter = "ALTER TABLE {table} ALTER COLUMN {column} DROP IDENTITY",
                .continue_counter = "SELECT setval(pg_get_serial_sequence({table_text}, {column_text}), max({column})) "
                                    "FROM {table} WHERE {column} > 0",
                .drop_formula = "ALTER TABLE {table} ALTER COLUMN {column} DROP EXPRESSION",
                .knows_made_up_names = true,
                .views_hold_columns = true,
                .rename_constraint = "ALTER TABLE {table} RENAME CONSTRAINT {column} TO {name}",
                .rename_type = "ALTER TYPE {table} RENAME TO {name}",
                .add_label = "ALTER TYPE {table} ADD VALUE {value}"},
    .row_json = {.prints_values = true, .printed = "money|oid|xid|vector|halfvec", .objects = "geometry|geography"},
};

}  // namespace coremodels::sql
