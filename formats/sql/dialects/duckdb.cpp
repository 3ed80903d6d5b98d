#include <fmt/core.h>

#include "formats/sql/dialects/dialect.hpp"

namespace coremodels::sql {
namespace {

using enum Ability;
using enum Family;
using enum Lexeme;
using enum Syntax;

constexpr auto kProofs = std::to_array<Clue>({
    {"@ hugeint|uhugeint|ubigint|uinteger|usmallint|utinyint|bignum|timestamp_s|timestamp_ms|timestamp_ns", 3},
    {"@ struct|union (", 3},
    {"@ map (", 1},
    {"@ double|blob ["},
    {"create|replace macro", 3},
    {"or replace table", 1},
    {"main . list_value|struct_pack"},
    {"default ( nextval|cast", 1},
    {"no cycle ;", 1},
});
constexpr auto kClauses = std::to_array<std::string_view>({"using compression @"});
constexpr auto kMeanings = std::to_array<Meaning>({
    {"tinyint|int1", Fixed, Scalar::integer(8)},
    {"signed", Fixed, Scalar::integer(32)},
    {"bignum|varint", Fixed, Scalar::integer(0)},
    {"uhugeint|uint128", Fixed, Scalar::integer(0, true)},
    {"numeric|decimal|dec", Digits, Scalar::decimal(18, 3)},
    {"float", Mantissa, Scalar::floating(32)},
    {"logical", Fixed, {Primitive::Boolean}},
    {"varchar|character varying|char varying|nvarchar|char|character|nchar|bpchar|string", Fixed, kText},
    {"binary|varbinary", Fixed, kBytes},
    near("bit|bitstring", Fixed, kText),
    {"guid", Fixed, {Primitive::Uuid}},
    {"time|time without time zone", Fixed, time_of_day(false, 6)},
    {"time_ns", Fixed, time_of_day(false, 9)},
    {"timetz|time with time zone", Fixed, time_of_day(true, 6)},
    {"timestamp|datetime|timestamp without time zone|timestamp_us", Thirds, local(6)},
    {"timestamp_s", Fixed, local(0)},
    {"timestamp_ms", Fixed, local(3)},
    {"timestamp_ns", Fixed, local(9)},
    {"timestamptz|timestamp with time zone", Fixed, instant(6)},
    {"list", List},
});
constexpr auto kPeriods = std::to_array<Extents::Years>({
    {Primitive::Time, "", kDayToItsEnd},
    {Primitive::Timestamp, "timestamp_ns", kNanosecondsIn64Bits},
});
constexpr auto kIntegers = std::to_array<Types::Integer>({{"TINYINT", Scalar::integer(8)},
                                                          {"UTINYINT", Scalar::integer(8, true)},
                                                          {"SMALLINT", Scalar::integer(16)},
                                                          {"USMALLINT", Scalar::integer(16, true)},
                                                          {"INTEGER", Scalar::integer(32)},
                                                          {"UINTEGER", Scalar::integer(32, true)},
                                                          {"BIGINT", Scalar::integer(64)},
                                                          {"UBIGINT", Scalar::integer(64, true)}});

std::string comment(const Commented& on, const std::string& text) {
  if (on.column.empty()) return fmt::format("COMMENT ON {} {} IS {};\n", on.kind, on.quoted, text);
  return fmt::format("COMMENT ON COLUMN {}.{} IS {};\n", on.quoted, kDuckDb.quote(on.column), text);
}

}  // namespace

constexpr Dialect kDuckDb{
    .name = "duckdb",
    .title = "DuckDB",
    .known_as = "duckdb|motherduck",
    .lexemes = {DollarQuotes, EscapeStrings, NestedComments},
    .syntax = {BareComparisons, BareFormulas, MatchesMindCase, SequenceNamesAsText, Sequences, TildeMatchesWhole,
               TrailingComma, TypeAliases, UserTypes},
    .abilities = {Checks, IndexesNeedNames, JsonType, Schemas, TrailingSpaceInNames},
    .marks = {.types = "double|blob|uuid", .proofs = kProofs},
    .words = {.index_kinds = "unique",
              .idle_verbs = "pragma|attach|detach|install|load|force",
              .clauses = kClauses,
              .other_objects = "macro|secret",
              .other_verbs = "export|from|pivot|unpivot|summarize"},
    .alter = {.add = "", .other_additions = ""},
    .names = {.default_schema = "main", .system_schemas = "information_schema|pg_catalog|memory|system|temp"},
    .types = {.read = kMeanings,
              .text = "VARCHAR",
              .integers = kIntegers,
              .usual_scale = 9,
              .float32 = "FLOAT",
              .float64 = "DOUBLE",
              .uuid = "UUID",
              .zoned_time = "TIMETZ",
              .zoned_timestamp = "TIMESTAMPTZ",
              .takes_seconds = false,
              .duration = "INTERVAL",
              .enumeration = "ENUM({})",
              .exact_enumeration = "ENUM({})"},
    .extents = {.dates = edge_value::kFarYears, .periods = kPeriods},
    .nesting = {.record = "STRUCT({})",
                .list = "{}[]",
                .map = "MAP({}, {})",
                .records = "struct|row",
                .tagged_unions = "union"},
    .literals = {.text = plain_literal, .bytes = "'{}'::BLOB", .byte = "\\x{}", .list = "[{}]"},
    .defaults = {.counters = Defaults::Counters::Integers,
                 .new_uuid = "uuid()",
                 .utc_now = "(CURRENT_TIMESTAMP AT TIME ZONE 'UTC')"},
    .conditions = {.characters = "length({})",
                   .bytes = "octet_length({})",
                   .text_bytes = "strlen({})",
                   .matches = "regexp_matches({}, {})",
                   .items = "len({})",
                   .entries = "cardinality({})"},
    .regex = kLinearRegex,
    .keys = {.has_actions = false,
             .refers_anywhere = false,
             .takes = [](const ColumnType& type) { return type.holds.kind != Primitive::Duration; }},
    .ddl = {.create_domain = "CREATE TYPE {} AS", .comment = comment},
    .changes = {.adds_required = false,
                .drop_constraint = "",
                .columns_copy_types = true,
                .rebuild = Changes::Rebuild::Through,
                .begin = "BEGIN",
                .commit = "COMMIT"},
};

}  // namespace coremodels::sql
