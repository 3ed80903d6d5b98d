#include <fmt/core.h>

#include "core/model/bounds.hpp"
#include "formats/sql/dialects/dialect.hpp"

namespace coremodels::sql {
namespace {

using enum Ability;
using enum Family;
using enum Lexeme;
using enum Syntax;

constexpr auto kProofs = std::to_array<Clue>({
    {"@ int64|float64|bignumeric|bigdecimal", 3},
    {"@ struct|array <"},
    {"@ string", 1},
    {"@ bytes", 1},
    {"< int64|float64", 1},
    {"or replace table", 1},
    {"cluster by", 1},
    {"options ( description|friendly_name|labels|expiration_timestamp|partition_expiration_days =", 3},
});
constexpr Scalar kNumeric = Scalar::decimal(38, 9);
constexpr Scalar kBigNumeric = Scalar::decimal(76, 38);
constexpr auto kMeanings = std::to_array<Meaning>({
    {"int|integer|smallint|tinyint|byteint", Fixed, Scalar::integer(64)},
    {"numeric|decimal", Digits, kNumeric},
    {"time", Fixed, time_of_day(false, 6)},
    {"datetime", Fixed, local(6)},
    {"timestamp", Seconds, instant(6)},
    near("range", Fixed, kText),
});
constexpr auto kIntegers =
    std::to_array<Types::Integer>({{"INT64", Scalar::integer(64)}, {"NUMERIC(20,0)", Scalar::decimal(20, 0)}});

// Each has a limit on the digits before the point, and one on those after it.
ColumnType decimal_for(const Scalar& scalar) {
  for (const auto& [name, widest] : {std::pair{"NUMERIC", kNumeric}, {"BIGNUMERIC", kBigNumeric}}) {
    if (scalar == widest) return {.name = name, .holds = widest};
    const bool fits = scalar.precision > 0 && scalar.scale <= widest.scale &&
                      scalar.precision - scalar.scale <= widest.precision - widest.scale;
    if (fits) return {.name = fmt::format("{}({},{})", name, scalar.precision, scalar.scale), .holds = scalar};
  }
  return {.name = "BIGNUMERIC", .holds = kBigNumeric};
}

std::string native_type(const std::string& name, const Shape& /*shape*/) {
  return is_one_of(name, {"GEOGRAPHY", "RANGE<DATE>", "RANGE<DATETIME>", "RANGE<TIMESTAMP>"}) ? name : "";
}

std::string comment(const Commented& on, const std::string& text) {
  std::vector<std::string> options = on.settings;
  if (!text.empty()) options.insert(options.begin(), "description = " + text);
  return fmt::format(" OPTIONS({})", join(options, ", "));
}

bool is_key_type(const ColumnType& type) {
  using enum Primitive;
  const Primitive kind = type.holds.kind;
  return type.kind != ColumnType::Kind::Native && kind != Float && kind != Bytes && kind != Time && kind != Duration;
}

// Only a type that the values are coerced to.
bool takes_type(const Shape& from, const Shape& to) {
  if (!from.is(Shape::Kind::Scalar) || !to.is(Shape::Kind::Scalar)) return false;
  if (from.scalar.is_numeric()) return to.is(Primitive::Float) || holds(to.scalar, from.scalar);
  return from.scalar == to.scalar && greatest_count(from.facts, Feature::MaxLength).value_or(kUnbounded) <
                                         greatest_count(to.facts, Feature::MaxLength).value_or(kUnbounded);
}

}  // namespace

constexpr Dialect kBigQuery{
    .name = "bigquery",
    .title = "BigQuery",
    .known_as = "bigquery",
    .lexemes = {AngleTypes, BackslashEscapes, BacktickNames, DoubleQuotedStrings, EscapesInNames, HashComments,
                NumberedEscapes, RawStrings, TripleQuotes},
    .syntax = {CaseSensitiveTables, Catalogs, DefaultFirst, KeysTakeNull, LikeCopiesAll, OpenOptions, PathsInQuotes,
               TrailingComma, UtcClock},
    .abilities = {InlineComments, JsonType, Schemas},
    .marks = {.types = "bool|datetime|geography|json|numeric", .proofs = kProofs},
    .words = {.block_ends = "if|loop|while|repeat|for",
              .table_options = "cluster|options|for",
              .other_objects = "model|capacity|reservation|assignment",
              .other_verbs = "export|assert|undrop|raise",
              .settings = "options",
              .described_by = "description"},
    .alter = {.add_another = ",\n  ADD ", .other_additions = ""},
    .names = {.quotes = {'`', '`'},
              .forbidden = "!\"$()*,./;?@[\\]^`{}~",
              .forbidden_in_tables = "!\"$()*,./;?@[\\]^`{}~#%&'+:<=>|- ",
              .system_columns = "_partition*|_table_*|_file_*|_row_timestamp*|__root__*|_colidentifier*"},
    .limits = {.name = 300,
               .table_comment = 16'384,
               .column_comment = 1024,
               .columns = 10'000,
               .levels = 15,
               .key_columns = 16,
               .keys = 65,
               .varchar = INT32_MAX,
               .varbinary = INT32_MAX},
    .types = {.read = kMeanings,
              .text = "STRING",
              .varchar = "STRING",
              .bytes = "BYTES",
              .varbinary = "BYTES",
              .boolean = "BOOL",
              .integers = kIntegers,
              .any_integer = {"INT64", Scalar::integer(64)},
              .decimal = "NUMERIC",
              .usual_scale = 9,
              .decimal_for = decimal_for,
              .float32 = "",
              .float64 = "FLOAT64",
              .zoned_time = "STRING",
              .timestamp = "DATETIME",
              .zoned_timestamp = "TIMESTAMP",
              .takes_seconds = false,
              .duration = "INTERVAL",
              .native = native_type},
    .extents = {.orders_nan = false},
    .nesting = {.record = "STRUCT<{}>",
                .list = "ARRAY<{}>",
                .required = Nesting::Required::Members,
                .has_plain_lists = true,
                .describes_members = true,
                .records = "struct"},
    .literals = {.text = escaped_literal,
                 .wide_integer = "{}.0",
                 .bytes = "b'{}'",
                 .byte = "\\x{}",
                 .list = "[{}]",
                 .has_json = false},
    .defaults = {.counters = Defaults::Counters::None,
                 .new_uuid = "GENERATE_UUID()",
                 .today = "CURRENT_DATE()",
                 .zoned_now = "CURRENT_TIMESTAMP()",
                 .now = "CURRENT_DATETIME()",
                 .utc_now = "CURRENT_DATETIME()"},
    .keys = {.unenforced = "does not enforce it",
             .suffix = " NOT ENFORCED",
             .names_primary = false,
             .has_unique = false,
             .has_indexes = false,
             .has_actions = false,
             .refers_to_itself = false,
             .takes = is_key_type},
    .ddl = {.comment = comment,
            .trailer = [](const Trailer& parts) { return parts.options.value_or("") + parts.comment; }},
    .changes = {.set_settings = "ALTER TABLE {table} SET OPTIONS({value})",
                .unset_setting = "ALTER TABLE {table} SET OPTIONS({name} = NULL)",
                .describe_table = "ALTER TABLE {table} SET OPTIONS(description = {value})",
                .describe_column = "ALTER TABLE {table} ALTER COLUMN {column} SET OPTIONS(description = {value})",
                .adds_required = false,
                .adds_default = false,
                .takes_type = takes_type,
                .set_not_null = "",
                .drop_primary = "ALTER TABLE {table} DROP PRIMARY KEY"},
};

}  // namespace coremodels::sql
