#include "core/text/unicode.hpp"
#include "formats/sql/dialects/dialect.hpp"

namespace coremodels::sql {
namespace {

using enum Ability;
using enum Family;
using enum Lexeme;
using enum Syntax;

constexpr auto kPhrases = std::to_array<std::string_view>(
    {"auto_increment|unsigned|zerofill", "engine|charset =", "character set", "on update current_timestamp",
     "unique key|index @ (", "table|column if not exists", "timestamp default|(", "timestamp null default",
     "timestamp not null default", "default true|false|now", "add column"});
constexpr auto kMeanings = std::to_array<Meaning>({
    {"serial", Fixed, Scalar::integer(64, true)},
    {"numeric|decimal|dec|fixed", Digits, Scalar::decimal(10, 0)},
    {"float", Mantissa, Scalar::floating(32)},
    {"real", Fixed, Scalar::floating(64)},
    {"long", Fixed, kText},
    {"binary", Sized, kBytes, 1},
    {"time", Seconds, time_of_day(false, 0)},
    {"datetime", Seconds, local(0)},
    {"timestamp", Seconds, instant(0)},
});
constexpr auto kPeriods = std::to_array<Extents::Years>({
    {Primitive::Time, "", signed_hours(838)},
    {Primitive::Timestamp, "timestamp", {1, INT32_MAX}},
});
constexpr auto kIntegers = std::to_array<Types::Integer>({{"TINYINT", Scalar::integer(8)},
                                                          {"TINYINT UNSIGNED", Scalar::integer(8, true)},
                                                          {"SMALLINT", Scalar::integer(16)},
                                                          {"SMALLINT UNSIGNED", Scalar::integer(16, true)},
                                                          {"MEDIUMINT", Scalar::integer(24)},
                                                          {"MEDIUMINT UNSIGNED", Scalar::integer(24, true)},
                                                          {"INT", Scalar::integer(32)},
                                                          {"INT UNSIGNED", Scalar::integer(32, true)},
                                                          {"BIGINT", Scalar::integer(64)},
                                                          {"BIGINT UNSIGNED", Scalar::integer(64, true)}});

// Names, comments and enum values are kept in three-byte UTF-8.
std::optional<std::string> literal(std::string_view text) {
  const auto starts_four = [](char byte) { return static_cast<unsigned char>(byte) >= 0xF0U; };
  if (has_control_but(text, "\n\t\r") || std::any_of(text.begin(), text.end(), starts_four)) return std::nullopt;
  return enclose(replace_all(replace_all(text, "\\", "\\\\"), "\r", "\\r"), '\'', '\'');
}

// InnoDB: a row fits half a page, where a long value leaves a pointer, and 65,535 bytes without its large values.
std::array<double, 2> share_of_row(const ColumnType& type) {
  constexpr double kPageBytes = 8'000;
  constexpr double kRowBytes = 65'000;
  constexpr double kPointer = 42;
  constexpr double kLongestInPage = 258;
  const bool is_text = type.holds.kind == Primitive::String && type.kind != ColumnType::Kind::Enum;
  const double bytes = type.length     ? static_cast<double>(*type.length) * (is_text ? 4 : 1) + 3
                       : type.is_large ? 13
                                       : type.fixed_bytes();
  return {(type.is_large || bytes > kLongestInPage ? kPointer : bytes) / kPageBytes, bytes / kRowBytes};
}

bool may_refer(const ColumnType& from, const ColumnType& to) { return from.holds.kind == to.holds.kind && from.length; }

}  // namespace

constexpr Dialect kMySql{
    .name = "mysql",
    .title = "MySQL",
    .known_as = "mysql|mariadb|singlestore|tidb",
    .lexemes = {BackslashEscapes, BacktickNames, DelimiterCommand, DoubleQuotedStrings, HashComments, NationalStrings,
                VersionedComments},
    .syntax = {BracketedDefaults, CaseSensitiveTables, KeyLines, KeyPrefixes, KeysShrink, LengthCountsBytes,
               LikeCopiesAll, ReferencesByName, SchemasAreDatabases, SequenceNamesAsWords, SerialIsUnique},
    .abilities = {Checks, CountersAreUnchecked, CountersNeedIndex, InlineComments, JsonType, NoRewriteOfChecked,
                  Restrict, SharedKeyLength, UncheckedReferences},
    .marks = {.phrases = kPhrases,
              .types = "tinytext|mediumtext|longtext|blob|tinyblob|mediumblob|longblob|mediumint|enum|datetime|tinyint|"
                       "varbinary|boolean|bool|json"},
    .words = {.index_kinds = "unique|fulltext|spatial",
              .index_hints = "algorithm|lock",
              .block_ends = "if|loop|while|repeat",
              .kindred_types = "uuid|inet4|inet6",
              .large_types = "tinytext|text|mediumtext|longtext|tinyblob|blob|mediumblob|longblob|json",
              .leading_clauses = "character|char|charset|binary|ascii|unicode|collate"},
    .alter = {.add_another = ",\n  ADD ",
              .dropped_constraint = "constraint|check|index|key",
              .renamed_constraint = "index|key",
              .options = "comment|engine|auto_increment",
              .other_drops = "partition"},
    .names = {.quotes = {'`', '`'},
              .identity = fold_case_and_accents,
              .system_tables = "#*",
              .system_columns = "db_row_id|db_trx_id|db_roll_ptr|fts_doc_id",
              .primary_key = "PRIMARY",
              .numbered_reference = "_ibfk_",
              .numbered_check = "_chk_"},
    .limits = {.name = 64,
               .odd_bytes_in_table_name = 40,  // each takes five in the name of the table's file
               .last_in_name = 0xFFFF,
               .last_in_comment = 0xFFFF,
               .table_comment = 2048,
               .column_comment = 1024,
               .columns = 1017,
               .share_of_row = share_of_row,
               .key_columns = 16,
               .keys = 64,  // each foreign key gets an index
               .key_length = 768,
               .varchar = 1024,  // longer is legal, but a few of those fill a row
               .varbinary = 1024,
               .digits = 65,
               .scale = 30},
    // Its own zoned type, TIMESTAMP, ends in 2038, and is not written.
    .types = {.read = kMeanings,
              .text = "LONGTEXT",
              .bytes = "LONGBLOB",
              .integers = kIntegers,
              .usual_scale = 30,
              .float32 = "FLOAT",
              .float64 = "DOUBLE",
              .timestamp = "DATETIME",
              .is_finest_unless_stated = false,
              .enumeration = "ENUM({})",
              .exact_enumeration = "ENUM({}) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin",
              .stated = "char|binary|timestamp|year|bit",
              .stated_loose = "tinytext|text|mediumtext|tinyblob|blob|mediumblob|geometry|point|linestring|polygon",
              .collation = "utf8mb4_0900_ai_ci",
              .sized_by_prefix = "text|blob"},
    .extents = {.floats = 0,
                .periods = kPeriods,
                .numeric_booleans = "bool|boolean|tinyint",
                .floats_have_digits = true,
                .fills_in_enums = true},
    .literals = {.text = literal},
    .defaults = {.counter = "AUTO_INCREMENT",
                 .new_uuid = "(UUID())",
                 .today = "(CURRENT_DATE)",
                 .now = "CURRENT_TIMESTAMP({})",
                 .utc_now = "(UTC_TIMESTAMP({}))"},
    .conditions = {.is_boolean = "{} IN (0, 1)",
                   .characters = "CHAR_LENGTH({})",
                   .bytes = "OCTET_LENGTH({})",
                   .text_bytes = "OCTET_LENGTH({})",
                   .exactly = " COLLATE utf8mb4_0900_bin",
                   .matches = "REGEXP_LIKE({}, {}, 'c')",
                   .is_array = "JSON_TYPE({}) = 'ARRAY'",
                   .is_object = "JSON_TYPE({}) = 'OBJECT'",
                   .items = "JSON_LENGTH({})",
                   .entries = "JSON_LENGTH({})"},
    .regex = {.end = "\\z",  // ICU
              .most_repeats = 100'000,
              .looks_behind = false,
              .nests_classes = true,
              .escapes = "dDsSwWnrtfubB123456789",
              .wider_sets = "dw"},
    .keys = {.may_refer = may_refer},
    .ddl = {.create_schema = "CREATE DATABASE IF NOT EXISTS",
            .comment = [](const Commented& /*on*/, const std::string& text) { return " COMMENT " + text; }},
    .changes = {.rename_table = "RENAME TABLE {table} TO {place}",
                .set_options = "ALTER TABLE {table} {value}",
                .describe_table = "ALTER TABLE {table} COMMENT = {value}",
                .restate = "ALTER TABLE {table} MODIFY COLUMN {definition}",
                .restates_all = true,
                .knows_made_up_names = true,
                .keys_hold_columns = true,
                .rules_hold_names = true,
                .drop_constraint = "ALTER TABLE {table} DROP CHECK {name}",
                .drop_primary = "ALTER TABLE {table} DROP PRIMARY KEY",
                .drop_reference = "ALTER TABLE {table} DROP FOREIGN KEY {name}",
                .drop_unique = "ALTER TABLE {table} DROP INDEX {name}",
                .drop_index = "ALTER TABLE {table} DROP INDEX {name}"},
};

}  // namespace coremodels::sql
