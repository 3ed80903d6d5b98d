#include "formats/sql/dialects/dialect.hpp"

namespace coremodels::sql {
namespace {

using enum Ability;
using enum Lexeme;
using enum Syntax;

constexpr auto kProofs = std::to_array<Clue>({
    {"integer primary key autoincrement"},
    {"integer not null primary key autoincrement"},
    {") without rowid"},
    {") strict ;|,"},
    {"pragma foreign_keys"},
    {"table sqlite_sequence"},
    {"create virtual table"},
    {"new|old . rowid ;"},
});
constexpr std::array kMeanings{near("any", Family::Any)};

// By the rules of affinity. Any other name is taken at its word.
std::string_view read_as(std::string_view name) {
  const auto has = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
  if (has("int")) return "bigint";
  if (has("char") || has("clob") || has("text")) return "string";
  if (has("blob")) return "blob";
  return has("real") || has("floa") || has("doub") ? "double" : name;
}

// The shell goes on after a statement that fails, so all is rolled back at the end unless each row was copied.
constexpr std::string_view kBegin =
    "PRAGMA foreign_keys = OFF;\n"
    "BEGIN;\n"
    "CREATE TEMP TABLE rows_to_copy (not_copied INT NOT NULL)";
constexpr std::string_view kCommit =
    "INSERT OR ROLLBACK INTO temp.rows_to_copy SELECT NULL WHERE (SELECT total(not_copied) FROM temp.rows_to_copy) <> "
    "0;\n"
    "DROP TABLE temp.rows_to_copy;\n"
    "COMMIT;\n"
    "PRAGMA foreign_keys = ON";

}  // namespace

// Only a STRICT table checks types, and it has four: INT, REAL, TEXT and BLOB.
constexpr Dialect kSqlite{
    .name = "sqlite",
    .title = "SQLite",
    .known_as = "sqlite",
    .lexemes = {BacktickNames, BracketNames},
    .syntax = {DumpsSystemTables, FreeTypeNames, PartialIndexes, ReferencesByName, RowIds, StringsAsNames, UtcClock},
    .abilities = {Checks, IndexesNeedNames, ReferencesInAnyOrder, Restrict, TrailingSpaceInNames},
    .marks = {.proofs = kProofs},
    .words = {.index_kinds = "unique",
              .idle_verbs = "pragma|attach|detach",
              .constraining_options = "strict",
              .shadow_tables = "config|content|data|docsize|idx|segdir|segments|stat|node|parent|rowid",
              .leading_clauses = "collate"},
    .alter = {.add = "", .other_additions = ""},
    .names = {.default_schema = "main", .system_tables = "sqlite_*"},
    .limits = {.columns = 2000, .key_columns = 2000, .operands = 900},
    .types = {.read = kMeanings,
              .read_as = read_as,
              .boolean = "INT",
              .any_integer = {"INT", Scalar::integer(64)},  // INTEGER would make a key generated
              .decimal = "",
              .float64 = "REAL",
              .date = "TEXT",
              .time = "TEXT",
              .timestamp = "TEXT",
              .json = "TEXT"},
    .extents = {.floats = edge_value::kInfinities},
    .literals = {.text = plain_literal, .truths = {"0", "1"}},
    .defaults = {.counters = Defaults::Counters::LoneKey,
                 .counter = "INTEGER",
                 .now = "(datetime('now', 'localtime'))",
                 .utc_now = "CURRENT_TIMESTAMP"},
    .conditions = {.is_boolean = "{} IN (0, 1)",
                   .characters = "length({})",
                   .bytes = "length({})",
                   .text_bytes = "length(CAST({} AS BLOB))",
                   .is_json = "({0} IS NULL OR json_valid({0}))",  // before 3.45, null is not valid
                   .is_array = "json_type({}) = 'array'",
                   .is_object = "json_type({}) = 'object'",
                   .items = "json_array_length({})"},
    .keys = {.unenforced_references = "enforces it only under PRAGMA foreign_keys = ON",
             .may_refer = [](const ColumnType& from, const ColumnType& to) { return from.holds == to.holds; }},
    .ddl = {.create_schema = "", .table_options = "STRICT"},
    .changes = {.drop_column = "",
                .set_type = "",
                .set_not_null = "",
                .drop_not_null = "",
                .set_default = "",
                .drop_default = "",
                .drop_constraint = "",
                .rebuild = Changes::Rebuild::Beside,
                .begin = kBegin,
                .commit = kCommit,
                .count_rows = "INSERT INTO temp.rows_to_copy SELECT {value}count(*) FROM {table}"},
};

}  // namespace coremodels::sql
