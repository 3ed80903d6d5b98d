#include <fmt/core.h>

#include "formats/sql/dialects/dialect.hpp"

namespace coremodels::sql {
namespace {

using enum Ability;
using enum Family;
using enum Lexeme;
using enum Syntax;

constexpr auto kProofs = std::to_array<Clue>({
    {"mergetree|replacingmergetree|summingmergetree|aggregatingmergetree|collapsingmergetree|"
     "versionedcollapsingmergetree|replicatedmergetree|replicatedreplacingmergetree|replicatedsummingmergetree|"
     "replicatedaggregatingmergetree|sharedmergetree|sharedreplacingmergetree (|order|primary|partition",
     9},
    {"engine = log|tinylog|stripelog|distributed|kafka|buffer|s3", 9},
    {"@ nullable|lowcardinality|fixedstring|datetime64|tuple|nested|enum8|enum16|aggregatefunction (", 9},
    {"@ uint8|uint16|uint32|uint64|float32|date32"},
    {"@ map (", 1},
    {"@ string", 1},
    {"engine = memory|null", 1},
    {"on cluster @ (", 9},
});
constexpr auto kIdleOptions = std::to_array<std::string_view>({"settings", "index_granularity = 8192"});
constexpr auto kMeanings = std::to_array<Meaning>({
    {"int8|tinyint", Fixed, Scalar::integer(8)},
    {"mediumint", Fixed, Scalar::integer(32)},
    {"int256", Fixed, Scalar::integer(0)},
    {"uint128|uint256", Fixed, Scalar::integer(0, true)},
    {"numeric|decimal|dec|fixed", Digits, Scalar::decimal(10, 0)},
    {"decimal32", Scale, Scalar::decimal(9, 0)},
    {"decimal64", Scale, Scalar::decimal(18, 0)},
    {"decimal128", Scale, Scalar::decimal(38, 0)},
    {"decimal256", Scale, Scalar::decimal(76, 0)},
    {"float|single", Fixed, Scalar::floating(32)},
    near("bfloat16", Fixed, Scalar::floating(32)),
    {"string|varchar|character varying|nvarchar|char|character|nchar|tinytext|blob|longblob|bytea|varbinary", Fixed,
     kText},
    {"fixedstring|binary", Sized, kText},
    near("ipv4|ipv6|ring", Fixed, kText),
    {"date32", Fixed, {Primitive::Date}},
    {"time", Fixed, time_of_day(false, 0)},
    {"time64", Seconds, time_of_day(false, 3)},
    // A zone among the arguments only says how the instant is printed.
    {"datetime|datetime32|timestamp", Seconds, instant(0)},
    {"datetime64", Seconds, instant(3)},
    {"json|object", Map},
    {"dynamic", Any},
    near("aggregatefunction", Fixed, kBytes),
    near("tuple|nested", Map),
    {"nullable|lowcardinality|simpleaggregatefunction", Wrapper},
});
constexpr Period kFourCenturies{-2'208'988'800, 10'413'791'999};  // 1900 to 2299
constexpr auto kPeriods = std::to_array<Extents::Years>({
    {Primitive::Time, "", signed_hours(999)},
    {Primitive::Date, "date", {0, 65'536 * kSecondsPerDay - 1}},
    {Primitive::Date, "", kFourCenturies},
    {Primitive::Timestamp, "datetime|datetime32|timestamp", {0, UINT32_MAX}},
    {Primitive::Timestamp, "", kFourCenturies},
});
constexpr auto kIntegers = std::to_array<Types::Integer>({{"Int8", Scalar::integer(8)},
                                                          {"UInt8", Scalar::integer(8, true)},
                                                          {"Int16", Scalar::integer(16)},
                                                          {"UInt16", Scalar::integer(16, true)},
                                                          {"Int32", Scalar::integer(32)},
                                                          {"UInt32", Scalar::integer(32, true)},
                                                          {"Int64", Scalar::integer(64)},
                                                          {"UInt64", Scalar::integer(64, true)}});

std::string trailer(const Trailer& parts) {
  const std::string order = parts.key.empty() ? "tuple()" : "(" + parts.key + ")";
  return parts.options.value_or(" ENGINE = MergeTree ORDER BY " + order) + parts.comment;
}

}  // namespace

constexpr Dialect kClickHouse{
    .name = "clickhouse",
    .title = "ClickHouse",
    .known_as = "clickhouse",
    .lexemes = {BackslashEscapes, BacktickNames, DollarQuotes, EscapesInNames, HashComments, NestedComments,
                NumberedEscapes, SlashComments},
    .syntax = {BareChecks, LengthCountsBytes, LikeCopiesAll, MatchesMindCase, OpenOptions, SchemasAreDatabases,
               TrailingComma},
    .abilities = {Checks, ChecksRefuseNull, InlineComments, Schemas, TrailingSpaceInNames},
    .marks = {.proofs = kProofs},
    .words = {.idle_verbs = "system",
              .closing_clauses = "codec|statistics|ttl|primary|settings",
              .open_clauses = "default|materialized|alias|ephemeral|comment|codec|statistics|ttl|primary|settings|"
                              "first|after",
              .formulas = "materialized|alias|ephemeral",
              .table_options = "order|primary|sample|ttl|settings|empty",
              .table_lines = "index|projection",
              .other_objects = "dictionary|quota|profile|collection",
              .other_verbs = "attach|detach|exchange|undrop|backup|restore",
              .idle_options = kIdleOptions},
    .alter = {.dropped_constraint = "constraint|index|projection",
              .other_additions = "",
              .other_drops = "partition|part"},
    .names = {.quotes = {'`', '`'},
              .identity = nullptr,
              .default_schema = "default",
              .forbidden = ".",  // lists whose names start alike up to one must be equally long
              .system_schemas = "information_schema|system",
              .system_columns = "null|_row_exists|_block_number|_block_offset"},
    .limits = {.name = 120,
               .odd_bytes_in_table_name = 40,  // each takes three in the name of the table's file
               .statement = 262'144,
               .labels = 32'767,
               .digits = 76,
               .seconds = 9},
    .types = {.read = kMeanings,
              .text = "String",
              .bytes = "String",
              .boolean = "Bool",
              .integers = kIntegers,
              .any_integer = {"Int64", Scalar::integer(64)},
              .decimal = "Decimal",
              .usual_scale = 30,
              .float32 = "Float32",
              .float64 = "Float64",
              .uuid = "UUID",
              .date = "Date32",
              .time = "String",
              .timestamp = "DateTime64({}, 'UTC')",
              .zoned_timestamp = "DateTime64({}, 'UTC')",
              .duration = "String",
              .enumeration = "Enum({})",
              .exact_enumeration = "Enum({})",
              .json = "String",  // its JSON holds only objects
              .json_object = "JSON"},
    .extents = {.orders_nan = false, .periods = kPeriods, .counted_in_bytes = "fixedstring|binary"},
    .nesting = {.record = "Tuple({})",
                .list = "Array({})",
                .map = "Map({}, {})",
                .nullable = "Nullable({})",
                .required = Nesting::Required::MembersAndItems,
                .records = "tuple",
                .unions = "variant",
                .spread = "nested"},
    .literals = {.text = escaped_literal, .utc = "", .list = "[{}]"},
    .defaults = {.counters = Defaults::Counters::None,
                 .new_uuid = "generateUUIDv4()",
                 .today = "today()",
                 .zoned_now = "now64({})"},
    .conditions = {.characters = "lengthUTF8({})",
                   .text_bytes = "length({})",
                   .matches = "match({}, {})",
                   .is_json = "isValidJSON({})",
                   .items = "length({})",
                   .entries = "length({})",
                   .unless_null = "coalesce({}, TRUE)"},
    .regex = kLinearRegex,
    .keys = {.unenforced = "only sorts the rows by it",
             .unenforced_not_null = "fills in a zero or an empty value where a row has none",
             .is_sort_order = true,
             .has_unique = false,
             .has_indexes = false,
             .has_references = false},
    .ddl = {.create_schema = "CREATE DATABASE IF NOT EXISTS",
            .checks = Ddl::Checks::AfterColumns,
            .comment = [](const Commented& /*on*/, const std::string& text) { return " COMMENT " + text; },
            .trailer = trailer},
    .changes = {.rename_table = "RENAME TABLE {table} TO {place}",
                .describe_table = "ALTER TABLE {table} MODIFY COMMENT {value}",
                .describe_column = "ALTER TABLE {table} COMMENT COLUMN {column} {value}",
                .restate = "ALTER TABLE {table} MODIFY COLUMN {definition}",
                .set_type = "ALTER TABLE {table} MODIFY COLUMN {column} {type}",
                // It asks what to put in the place of null.
                .set_not_null =
                    "ALTER TABLE {table} MODIFY COLUMN {column} {type} DEFAULT defaultValueOfTypeName({type_text});\n"
                    "ALTER TABLE {table} MODIFY COLUMN {column} REMOVE DEFAULT",
                .set_default = "ALTER TABLE {table} MODIFY COLUMN {column} DEFAULT {value}",
                .drop_default = "ALTER TABLE {table} MODIFY COLUMN {column} REMOVE DEFAULT",
                .rules_hold_names = true,
                .drop_index = "ALTER TABLE {table} DROP {kind} {name}"},
};

}  // namespace coremodels::sql
