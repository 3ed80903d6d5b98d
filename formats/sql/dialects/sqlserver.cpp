#include <fmt/core.h>

#include "core/text/unicode.hpp"
#include "formats/sql/dialects/dialect.hpp"

namespace coremodels::sql {
namespace {

using enum Ability;
using enum Family;
using enum Lexeme;
using enum Syntax;

constexpr auto kPhrases = std::to_array<std::string_view>(
    {"identity|getdate|getutcdate|sysdatetime|sysutcdatetime|newid|len|isjson (",
     "clustered|nonclustered|sp_addextendedproperty", "( max )", "dbo .", "create sequence|type"});
constexpr auto kMeanings = std::to_array<Meaning>({
    {"tinyint", Fixed, Scalar::integer(8, true)},
    {"numeric|decimal|dec", Digits, Scalar::decimal(18, 0)},
    {"varchar|nvarchar", Sized, kText, 1},
    {"binary|varbinary", Sized, kBytes, 1},
    {.names = "timestamp", .family = Sized, .scalar = kBytes, .length = 8, .is_near = true},
    {"time", Seconds, time_of_day(false, 7)},
    {"datetime", Fixed, local(3)},
});
constexpr auto kPeriods = std::to_array<Extents::Years>({
    {Primitive::Timestamp, "datetime", {-6'847'804'800, kFourDigitYears.last}},  // from 1753
    {Primitive::Timestamp, "smalldatetime", {-2'208'988'800, 3'453'321'599}},    // 1900 to 2079-06-06
});
constexpr auto kIntegers = std::to_array<Types::Integer>({{"TINYINT", Scalar::integer(8, true)},
                                                          {"SMALLINT", Scalar::integer(16)},
                                                          {"INT", Scalar::integer(32)},
                                                          {"BIGINT", Scalar::integer(64)},
                                                          {"DECIMAL(20,0)", Scalar::decimal(20, 0)}});

// sqlcmd and Management Studio act on these even inside a string, and the server drops a backslash with its line break.
bool is_read_by_client(std::string_view line) {
  return matches_any(lower_case(trim(line)), "go|go *|:*|!!*") || line.ends_with('\\');
}

std::optional<std::string> literal(std::string_view text) {
  if (has_control_but(text, "\n\t")) return std::nullopt;
  const std::vector<std::string> lines = split(text, '\n');
  if (lines.size() > 1 && std::any_of(lines.begin(), lines.end(), is_read_by_client)) return std::nullopt;
  std::string whole = "N" + enclose(text, '\'', '\'');
  if (text.find("$(") == std::string_view::npos) return whole;
  // sqlcmd puts a variable's value for each $(name), so the text is written in parts. Their sum is cut at this length.
  constexpr std::size_t kLongestSum = 4000;
  if (text.size() > kLongestSum) return std::nullopt;
  return "(" + replace_all(whole, "$(", "$' + N'(") + ")";
}

std::string comment(const Commented& on, const std::string& text) {
  const auto name = [](std::string_view plain) { return "N" + enclose(plain, '\'', '\''); };
  // A procedure's argument cannot be a sum.
  const bool is_sum = text.starts_with('(');
  const std::string call =
      fmt::format("EXEC sp_addextendedproperty {}, {}, N'SCHEMA', {}, N'{}', {}{};\n",
                  name(on.property.empty() ? "MS_Description" : on.property), is_sum ? "@description" : text,
                  name(on.scope), on.kind, name(on.table), on.column.empty() ? "" : ", N'COLUMN', " + name(on.column));
  return is_sum ? fmt::format("DECLARE @description NVARCHAR(3750) = {};\n{}GO\n", text, call) : call;
}

std::array<double, 2> share_of_row(const ColumnType& type) {
  constexpr double kRowBytes = 8'060;  // only fixed-size columns must fit at creation
  return {type.is_large || type.length ? 0 : type.fixed_bytes() / kRowBytes, 0};
}

constexpr std::string_view kRestate = "ALTER TABLE {table} ALTER COLUMN {column} {type}{nullability}";
// The names that the server makes up end in a number of its choice, so they are looked up.
constexpr std::string_view kDropDefault =
    "DECLARE @drop NVARCHAR(MAX) = N'ALTER TABLE ' + {table_text} + N' DROP CONSTRAINT ' + (\n"
    "  SELECT QUOTENAME(name) FROM sys.default_constraints WHERE parent_object_id = OBJECT_ID({table_text})\n"
    "  AND COL_NAME(parent_object_id, parent_column_id) = {column_text});\n"
    "EXEC (@drop)";
constexpr std::string_view kDropUnnamed =
    "DECLARE @drop NVARCHAR(MAX) = N'ALTER TABLE ' + {table_text} + N' DROP CONSTRAINT ' + (\n"
    "  SELECT QUOTENAME(k.CONSTRAINT_NAME) FROM INFORMATION_SCHEMA.TABLE_CONSTRAINTS k\n"
    "  JOIN INFORMATION_SCHEMA.CONSTRAINT_COLUMN_USAGE c\n"
    "  ON c.CONSTRAINT_SCHEMA = k.CONSTRAINT_SCHEMA AND c.CONSTRAINT_NAME = k.CONSTRAINT_NAME\n"
    "  WHERE k.TABLE_SCHEMA = {scope_text} AND k.TABLE_NAME = {bare_table_text} AND k.CONSTRAINT_TYPE = '{kind}'\n"
    "  GROUP BY k.CONSTRAINT_NAME\n"
    "  HAVING COUNT(*) = {count} AND MIN(CASE WHEN c.COLUMN_NAME IN ({columns_text}) THEN 1 ELSE 0 END) = 1);\n"
    "EXEC (@drop)";

}  // namespace

constexpr Dialect kSqlServer{
    .name = "sqlserver",
    .title = "SQL Server",
    .known_as = "sqlserver|mssql|tsql|synapse|fabric",
    .lexemes = {AtVariables, BracketNames, ColonCommands, GoBatches, NationalStrings, NestedComments},
    .syntax = {AlterLists, BareFormulas, ColumnKeyLists, ConvertTypeFirst, IndexLines, LikeClasses, NamedDefaults,
               OptionalSemicolons, PartialIndexes, Procedural, RestatedColumns, Sequences, TrailingComma,
               TypesOnlySuggestNull, UseKeepsSchema, UserTypes, XmlCollections},
    .abilities = {Checks, CommentsCountBytes, CoveringIndexes, IndexesNeedNames, OneCascadePath, Schemas,
                  SharedKeyLength, UniqueTakesOneNull},
    .marks = {.phrases = kPhrases,
              .types = "nvarchar|ntext|datetime2|datetimeoffset|smalldatetime|uniqueidentifier|smallmoney|rowversion|"
                       "image|datetime|tinyint|varbinary|money|xml"},
    .alter = {.other_drops = "period for"},
    .names = {.quotes = {'[', ']'},
              .identity = fold_case_and_accents,
              .default_schema = "dbo",
              .system_schemas = "information_schema|sys|guest|db_*",
              .system_tables = "#*"},
    .limits = {.name = 128,
               .last_in_name = 0xFFFF,
               .table_comment = 3750,  // it counts bytes of UTF-16, which are never more than twice those of UTF-8
               .column_comment = 3750,
               .columns = 1024,
               .share_of_row = share_of_row,
               .key_columns = 16,
               .keys = 253,
               .key_length = 450,
               .whole_key_length = 850,      // 1,700 bytes
               .clustered_key_length = 450,  // 900 bytes
               .varchar = 4000,
               .varbinary = 4000,
               .seconds = 7},
    .types = {.read = kMeanings,
              .text = "NVARCHAR(MAX)",
              .varchar = "NVARCHAR",
              .bytes = "VARBINARY(MAX)",
              .boolean = "BIT",
              .integers = kIntegers,
              .usual_scale = 19,
              .float64 = "FLOAT",
              .uuid = "UNIQUEIDENTIFIER",
              .timestamp = "DATETIME2",
              .zoned_timestamp = "DATETIMEOFFSET",
              .json = "NVARCHAR(MAX)",
              .stated = "char|nchar|varchar|binary|datetime|smalldatetime|money|smallmoney|hierarchyid",
              .stated_loose = "xml|geometry|geography",
              .collation = "sql_latin1_general_cp1_ci_as",
              .code_page_text = "char|varchar|text"},
    .extents = {.floats = 0,
                .periods = kPeriods,
                .counted_in_utf16 = "nvarchar|nchar|national|sysname",
                .pads_keys = true},
    .literals = {.text = literal, .truths = {"0", "1"}, .bytes = "0x{}", .no_bytes = "CAST('' AS VARBINARY(1))"},
    .defaults = {.counter = "IDENTITY(1,1)",
                 .new_uuid = "NEWID()",
                 .today = "CAST(SYSDATETIME() AS DATE)",
                 .zoned_now = "SYSDATETIMEOFFSET()",
                 .now = "SYSDATETIME()",
                 .utc_now = "SYSUTCDATETIME()"},
    // LEN alone would not count trailing spaces, and would count a pair of surrogates twice.
    .conditions = {.characters = "LEN({} COLLATE Latin1_General_100_CI_AS_SC + N'.') - 1",
                   .bytes = "DATALENGTH({})",
                   .exactly = " COLLATE Latin1_General_100_BIN2",
                   .is_array = "ISJSON({}) = 1",  // before 2022 it takes only objects and arrays
                   .is_object = "ISJSON({}) = 1"},
    .ddl = {.create_schema = "CREATE SCHEMA",
            .session = "SET ANSI_NULLS ON;\nSET QUOTED_IDENTIFIER ON;\n",  // sqlcmd starts with the second off
            .create_record = "CREATE TYPE {} AS TABLE",
            .create_domain = "CREATE TYPE {} FROM",
            .comment = comment},
    .changes = {.rename_table = "EXEC sp_rename {table_text}, {name_text}",
                .move_table = "ALTER SCHEMA {name} TRANSFER {table}",
                .forget_table_comment =
                    "EXEC sp_dropextendedproperty {name_text}, N'SCHEMA', {scope_text}, N'TABLE', {bare_table_text}",
                .forget_column_comment = "EXEC sp_dropextendedproperty {name_text}, N'SCHEMA', {scope_text}, N'TABLE', "
                                         "{bare_table_text}, N'COLUMN', {column_text}",
                .add_column = "ALTER TABLE {table} ADD {definition}",
                .rename_column = "EXEC sp_rename {path_text}, {name_text}, N'COLUMN'",
                .set_type = kRestate,
                .set_not_null = kRestate,
                .drop_not_null = kRestate,
                .set_default = "ALTER TABLE {table} ADD {name}DEFAULT {value} FOR {column}",
                .drop_default = kDropDefault,
                .keys_hold_columns = true,
                .rules_hold_names = true,
                .drop_unnamed = kDropUnnamed,
                .drop_index = "DROP INDEX {name} ON {table}"},
};

}  // namespace coremodels::sql
