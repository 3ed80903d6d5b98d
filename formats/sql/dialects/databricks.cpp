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
    {"using delta|parquet|iceberg|csv|orc|avro", 6},
    {"tblproperties (", 6},
    {"partitioned by (", 3},
    {"use catalog", 3},
    {"use schema"},
    {"@ timestamp_ntz|timestamp_ltz"},
    {"@ struct|array <"},
    {"@ map <", 3},
    {"@ string|variant", 1},
    {": string|int|bigint|double|boolean|decimal|timestamp|date|array|struct ,|>|(|<|comment|not", 1},
    {"string comment", 1},
    {"string not null comment", 1},
    {"or replace table", 1},
    {"cluster by", 1},
});
constexpr auto kClauses = std::to_array<std::string_view>({"mask @ using columns ()", "mask @"});
constexpr auto kIdleOptions = std::to_array<std::string_view>({"using delta"});
constexpr auto kMeanings = std::to_array<Meaning>({
    {"numeric|decimal|dec", Digits, Scalar::decimal(10, 0)},
    {"float", Fixed, Scalar::floating(32)},
    {"timestamp|timestamp_ltz", Seconds, instant(6)},
    {"timestamp_ntz", Fixed, local(6)},
});
constexpr auto kIntegers = std::to_array<Types::Integer>({{"TINYINT", Scalar::integer(8)},
                                                          {"SMALLINT", Scalar::integer(16)},
                                                          {"INT", Scalar::integer(32)},
                                                          {"BIGINT", Scalar::integer(64)},
                                                          {"DECIMAL(20,0)", Scalar::decimal(20, 0)}});

// Spark fills in `${name}` before it parses, even in a string.
std::optional<std::string> literal(std::string_view text) {
  const std::optional<std::string> escaped = escaped_literal(text);
  return escaped ? std::optional(replace_all(*escaped, "${", "$\\u007B")) : std::nullopt;
}

// Delta takes defaults, and some names, only where a property says so.
std::string trailer(const Trailer& parts) {
  std::vector<std::string> properties = parts.settings;
  const auto need = [&](std::string_view key, std::string_view value) {
    const auto is_it = [&](const std::string& property) { return property.find(key) != std::string::npos; };
    if (std::none_of(properties.begin(), properties.end(), is_it))
      properties.push_back(fmt::format("'{}' = '{}'", key, value));
  };
  const auto is_odd = [](std::string_view name) { return name.find_first_of(" ,;{}()=") != std::string_view::npos; };
  if (!parts.options && std::any_of(parts.names.begin(), parts.names.end(), is_odd))
    need("delta.columnMapping.mode", "name");
  if (!parts.options && parts.has_defaults) need("delta.feature.allowColumnDefaults", "supported");
  return parts.options.value_or(" USING DELTA") + parts.comment +
         (properties.empty() ? "" : fmt::format("\nTBLPROPERTIES ({})", join(properties, ", ")));
}

// Delta only widens.
bool takes_type(const Shape& from, const Shape& to) {
  if (!from.is(Shape::Kind::Scalar) || !to.is(Shape::Kind::Scalar)) return false;
  if (from.is(Primitive::Date)) return to.is(Primitive::Timestamp) && !to.scalar.zoned;
  if (from.scalar.is_numeric()) return holds(to.scalar, from.scalar) && to.scalar != Scalar::floating(32);
  return from.scalar == to.scalar && greatest_count(from.facts, Feature::MaxLength).value_or(kUnbounded) <=
                                         greatest_count(to.facts, Feature::MaxLength).value_or(kUnbounded);
}

}  // namespace

constexpr Dialect kDatabricks{
    .name = "databricks",
    .title = "Databricks",
    .known_as = "databricks|spark|hive",
    .lexemes = {AngleTypes, BackslashEscapes, BacktickNames, DollarQuotes, DoubleQuotedStrings, NestedComments,
                NumberedEscapes, RawStrings},
    .syntax = {Catalogs, CountersTakeNull, DatabasesAreSchemas, LikeCopiesAll, MatchesMindCase, OpenOptions},
    .abilities = {Checks, ChecksRefuseNull, InlineComments, JsonType, Schemas},
    .marks = {.types = "string|bigint|double|long|binary", .proofs = kProofs},
    .words = {.idle_verbs = "uncache|clear",
              .block_ends = "if|loop|while|repeat|for",
              .closing_clauses = "mask",
              .clauses = kClauses,
              .table_kinds = "external",
              .table_options =
                  "cluster|clustered|partitioned|location|options|tblproperties|row|stored|schedule|version|timestamp",
              .other_objects = "catalog|volume|location|share|recipient|connection|credential|widget|variable",
              .other_verbs = "msck|restore|reorg|fsck|convert|apply|sync|undrop|generate",
              .settings = "tblproperties",
              .described_by = "comment",
              .idle_settings = "delta.min*|delta.feature.*|delta.columnmapping.maxcolumnid|delta.checkpoint.*|"
                               "delta.enabledeletionvectors|delta.rowtracking.*|transient_lastddltime",
              .idle_options = kIdleOptions,
              .checks_in_settings = "delta.constraints."},
    .names = {.quotes = {'`', '`'}, .default_schema = "default", .forbidden = "{}", .forbidden_in_tables = "{} ./\"`"},
    .limits = {.name = 255, .varchar = INT32_MAX},
    .types = {.read = kMeanings,
              .text = "STRING",
              .bytes = "BINARY",
              .integers = kIntegers,
              .usual_scale = 9,
              .float32 = "FLOAT",
              .float64 = "DOUBLE",
              .time = "STRING",
              .timestamp = "TIMESTAMP_NTZ",
              .zoned_timestamp = "TIMESTAMP",
              .takes_seconds = false,
              .duration = "STRING",
              .json = "VARIANT"},
    .extents = {.dates = edge_value::kFarYears},
    .nesting = {.record = "STRUCT<{}>",
                .member = "{}: {}",
                .list = "ARRAY<{}>",
                .map = "MAP<{}, {}>",
                .required = Nesting::Required::OutsideLists,
                .describes_members = true,
                .records = "struct"},
    .literals =
        {.text = literal, .bytes = "unhex('{}')", .moment = "CAST('{}' AS {})", .list = "ARRAY({})", .has_json = false},
    .defaults = {.counters = Defaults::Counters::Widest,
                 .counter = "GENERATED BY DEFAULT AS IDENTITY",
                 .today = "CURRENT_DATE()",
                 .zoned_now = "CURRENT_TIMESTAMP()",
                 .now = "LOCALTIMESTAMP()"},
    .conditions = {.characters = "char_length({})",
                   .bytes = "octet_length({})",
                   .text_bytes = "octet_length({})",
                   .matches = "regexp_like({}, {})",
                   .items = "cardinality({})",
                   .entries = "cardinality({})",
                   .unless_null = "coalesce({}, TRUE)"},
    .regex = {.end = "\\z",  // Java
              .most_repeats = 100'000,
              .looks_behind = false,
              .has_braced_codes = true,
              .nests_classes = true,
              .escapes = "dDsSwWnrtfubB123456789"},
    .keys = {.unenforced = "does not enforce it", .has_unique = false, .has_indexes = false, .has_actions = false},
    .ddl = {.checks = Ddl::Checks::AfterTable,
            .comment = [](const Commented& /*on*/,
                          const std::string& text) { return text.empty() ? text : " COMMENT " + text; },
            .trailer = trailer},
    .changes = {.rename_table = "ALTER TABLE {table} RENAME TO {place}",
                .set_settings = "ALTER TABLE {table} SET TBLPROPERTIES ({value})",
                .unset_setting = "ALTER TABLE {table} UNSET TBLPROPERTIES ({name_text})",
                .describe_table = "COMMENT ON TABLE {table} IS {value}",
                .describe_column = "ALTER TABLE {table} ALTER COLUMN {column} COMMENT {value}",
                .adds_required = false,
                .adds_default = false,
                .before_renaming = "ALTER TABLE {table} SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name')",
                .set_type = "ALTER TABLE {table} ALTER COLUMN {column} TYPE {type}",
                .before_retyping = "ALTER TABLE {table} SET TBLPROPERTIES ('delta.enableTypeWidening' = 'true')",
                .add_member = "ALTER TABLE {table} ADD COLUMN {column} {definition}",
                .list_item = "element",
                .takes_type = takes_type,
                .before_defaults =
                    "ALTER TABLE {table} SET TBLPROPERTIES ('delta.feature.allowColumnDefaults' = 'supported')",
                .rules_hold_names = true,
                .drop_primary = "ALTER TABLE {table} DROP PRIMARY KEY",
                .drop_unnamed = "ALTER TABLE {table} DROP {kind} ({columns})"},
};

}  // namespace coremodels::sql
