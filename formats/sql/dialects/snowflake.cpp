#include <fmt/core.h>
#include <utf8proc.h>

#include "core/model/bounds.hpp"
#include "core/text/unicode.hpp"
#include "formats/sql/dialects/dialect.hpp"

namespace coremodels::sql {
namespace {

using enum Ability;
using enum Family;
using enum Lexeme;
using enum Syntax;

constexpr auto kProofs = std::to_array<Clue>({
    {"@ timestamp_ltz|timestamp_tz|timestamp_ntz"},
    {"@ timestamp_tz|object|byteint", 1},
    {"@ variant|string", 1},
    {"@ number", 1},
    {"timestamp_ntz|timestamp_ltz (", 1},
    {"or replace table", 1},
    {"cluster by", 1},
    {"transient|hybrid|iceberg|dynamic table", 3},
    {"autoincrement start|(", 3},
    {"use warehouse|role", 3},
    {"use schema"},
    {"create|replace stage|warehouse", 3},
    {"with masking|tag"},
});
constexpr auto kIdleOptions = std::to_array<std::string_view>({"linear", "copy grants"});
constexpr auto kClauses = std::to_array<std::string_view>({
    "with masking|projection policy @ using ()",
    "with masking|projection policy @",
    "masking|projection policy @ using ()",
    "masking|projection policy @",
    "with tag|contact ()",
    "tag ()",
});

constexpr auto kMeanings = std::to_array<Meaning>({
    {"int|integer|bigint|smallint|tinyint|byteint", Fixed, Scalar::integer(0)},
    {"numeric|decimal|dec|number", Digits, Scalar::decimal(38, 0)},
    {"real|float|float4", Fixed, Scalar::floating(64)},
    {"text", Sized, kText},
});

constexpr int kFinestSeconds = 9;

std::string landed(std::string_view name) {
  std::string folded;
  for (const char32_t code : code_points(name))
    append_code_point(folded, static_cast<char32_t>(utf8proc_toupper(static_cast<utf8proc_int32_t>(code))));
  const bool names_no_column = is_one_of(folded, {"CONSTRAINT", "CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIMESTAMP",
                                                  "CURRENT_USER", "LOCALTIME", "LOCALTIMESTAMP"});
  return names_no_column ? "_" + folded : folded;
}

std::optional<std::string> literal(std::string_view text) {
  std::string escaped;
  for (const char c : replace_all(text, "\\", "\\\\")) {
    const std::size_t at = std::string_view("\n\r\t").find(c);
    escaped += !is_control(c) ? std::string{c}
               : at < 3       ? std::string{'\\', "nrt"[at]}
                              : fmt::format("\\x{:02x}", int{c});
  }
  return enclose(escaped, '\'', '\'');
}

// No other name is written: it is the user's text.
std::string native_type(const std::string& name, const Shape& shape) {
  if (name == "TIMESTAMP_LTZ" && shape.is(Primitive::Timestamp)) {
    return shape.scalar.scale < 0 ? name : fmt::format("{}({})", name, std::min(shape.scalar.scale, kFinestSeconds));
  }
  const std::string size = name.substr(name.find(',') + 1);
  const bool is_vector = matches_any(name, "VECTOR(INT,*|VECTOR(FLOAT,*") && size.size() > 1 && size.ends_with(')') &&
                         std::all_of(size.begin(), size.end() - 1, is_digit);
  return is_vector || is_one_of(name, {"GEOGRAPHY", "GEOMETRY", "DECFLOAT"}) ? name : "";
}

std::string comment(const Commented& on, const std::string& text) {
  return (on.column.empty() ? " COMMENT = " : " COMMENT ") + text;
}

// A longer text, or a number with more or fewer digits before its point.
bool takes_type(const Shape& from, const Shape& to) {
  const auto scale_of = [](const Shape& shape) {
    return shape.is(Primitive::Integer) ? 0 : shape.is(Primitive::Decimal) ? shape.scalar.scale : -1;
  };
  if (scale_of(from) >= 0) return scale_of(from) == scale_of(to);
  return from.is(Primitive::String) && to.is(Primitive::String) &&
         greatest_count(from.facts, Feature::MaxLength).value_or(kUnbounded) <=
             greatest_count(to.facts, Feature::MaxLength).value_or(kUnbounded);
}

}  // namespace

constexpr Dialect kSnowflake{
    .name = "snowflake",
    .title = "Snowflake",
    .known_as = "snowflake",
    .lexemes = {BackslashEscapes, DollarQuotes, NumberedEscapes, SlashComments},
    .syntax = {AlterLists, BareFormulas, Catalogs, CountersTakeNull, LikeCopiesAll, OpenOptions},
    .abilities = {InlineComments, JsonType, ReferencesInAnyOrder, Schemas, TrailingSpaceInNames},
    .marks = {.types = "number|varchar|variant", .proofs = kProofs},
    .words = {.block_ends = "if|loop|while|repeat|for",
              .leading_clauses = "collate",
              .clauses = kClauses,
              .table_kinds = "transient|hybrid",
              .table_options = "cluster|copy|row|tag|aggregation|join|require",
              .other_objects = "stage|warehouse|format|stream|task|pipe|tag|integration|monitor|share|alert|secret|"
                               "session|streamlit|notebook|service|repository|application|account",
              .other_verbs = "put|get|list|ls|remove|rm|undrop|unset",
              .idle_options = kIdleOptions},
    .alter = {.add = "ALTER TABLE {} ADD ", .other_additions = "search|row", .other_drops = "search|row|clustering"},
    .names = {.folding = Names::Folding::Upper,
              .identity = nullptr,
              .landed = landed,
              .usual_schema = "PUBLIC",
              .reserved = "account|asof|connect|connection|database|exclude|gscluster|identifier|increment|issue|match_"
                          "condition|minus|of|"
                          "organization|period|sample|schema|start|trigger|try_cast|view|whenever"},
    .limits = {.name = 255, .varchar = 134'217'728, .varbinary = 67'108'864, .scale = 37, .seconds = kFinestSeconds},
    .types = {.read = kMeanings,
              .no_length = "16777216|134217728",  // the longest before 2025, and since
              .no_byte_length = "8388608|67108864",
              .text = "VARCHAR",
              .bytes = "BINARY",
              .varbinary = "BINARY",
              .any_integer = {"NUMBER(38,0)", Scalar::integer(0)},
              .decimal = "NUMBER",
              .usual_scale = 9,
              .float32 = "",
              .float64 = "FLOAT",
              .zoned_time = "VARCHAR",
              .timestamp = "TIMESTAMP_NTZ",
              .zoned_timestamp = "TIMESTAMP_TZ",
              .duration = "VARCHAR",
              .json = "VARIANT",
              .json_object = "OBJECT",
              .json_array = "ARRAY",
              .native = native_type},
    .nesting = {.record = "OBJECT({})",
                .list = "ARRAY({})",
                .map = "MAP({}, {})",
                .required = Nesting::Required::MembersAndItems,
                .has_boolean_keys = false,
                .folds_members = false,
                .records = "object"},
    .literals = {.text = literal, .bytes = "TO_BINARY('{}', 'HEX')", .moment = "'{}'::{}", .has_json = false},
    .defaults = {.counters = Defaults::Counters::Numbers,
                 .counter = "AUTOINCREMENT",
                 .new_uuid = "UUID_STRING()",
                 .today = "CURRENT_DATE()",
                 .zoned_now = "CURRENT_TIMESTAMP()::TIMESTAMP_TZ({})",
                 .now = "CURRENT_TIMESTAMP()::TIMESTAMP_NTZ({})",
                 .utc_now = "SYSDATE()::TIMESTAMP_NTZ({})",
                 .calls = "current_timestamp()|current_date()|current_time()|sysdate()|current_user()|uuid_string()"},
    .keys = {.unenforced = "does not enforce it",
             .has_indexes = false,
             .has_actions = false,
             .may_refer = [](const ColumnType& from,
                             const ColumnType& to) { return from.base_name() == to.base_name(); }},
    .ddl = {.comment = comment},
    .changes = {.rename_table = "ALTER TABLE {table} RENAME TO {place}",
                .describe_table = "ALTER TABLE {table} SET COMMENT = {value}",
                .describe_column = "ALTER TABLE {table} ALTER COLUMN {column} COMMENT {value}",
                .takes_type = takes_type,
                .set_default = "",
                .drop_primary = "ALTER TABLE {table} DROP PRIMARY KEY",
                .drop_unnamed = "ALTER TABLE {table} DROP {kind} ({columns})"},
};

}  // namespace coremodels::sql
