#include <fmt/core.h>
#include <utf8proc.h>

#include "core/text/unicode.hpp"
#include "formats/sql/dialects/dialect.hpp"

namespace coremodels::sql {
namespace {

using enum Ability;
using enum Family;

constexpr auto kMeanings = std::to_array<Meaning>({
    {"int|integer|bigint|smallint|tinyint|byteint", Fixed, Scalar::integer(0)},
    {"numeric|decimal|dec|number", Digits, Scalar::decimal(38, 0)},
    {"real|float4", Fixed, Scalar::floating(64)},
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

}  // namespace

constexpr Dialect kSnowflake{
    .name = "snowflake",
    .title = "Snowflake",
    .known_as = "snowflake",
    .abilities = {InlineComments, JsonType, NestedRecords, ReferencesInAnyOrder, Schemas, TrailingSpaceInNames},
    .alter = {.add = "ALTER TABLE {} ADD "},
    .names = {.folding = Names::Folding::Upper, .identity = nullptr, .landed = landed, .usual_schema = "PUBLIC"},
    .limits = {.name = 255, .varchar = 134'217'728, .varbinary = 67'108'864, .scale = 37, .seconds = kFinestSeconds},
    .types = {.read = kMeanings,
              .no_length = "16777216|134217728",  // the longest before 2025, and since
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
    .literals = {.text = literal, .moment = "'{}'::{}", .has_json = false},
    .defaults = {.counters = Defaults::Counters::Numbers,
                 .counter = "AUTOINCREMENT",
                 .calls = "current_timestamp()|current_date()|current_time()|sysdate()|current_user()|uuid_string()"},
    .keys = {.unenforced = "does not enforce it",
             .may_refer = [](const ColumnType& from,
                             const ColumnType& to) { return from.base_name() == to.base_name(); }},
    .ddl = {.comment = comment},
};

}  // namespace coremodels::sql
