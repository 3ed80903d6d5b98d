#pragma once

#include <array>
#include <span>

#include "core/model/schema.hpp"
#include "core/text/strings.hpp"
#include "core/transform/domains.hpp"
#include "formats/sql/dialects/changes.hpp"
#include "formats/sql/dialects/traits.hpp"
#include "formats/sql/dialects/types.hpp"

// A row states where its dialect departs from the defaults here. An empty spelling is something that it lacks; `{}` in
// one takes an argument. Words are in lower case with `|` between them, and a phrase is a pattern of read/cursor.hpp.
namespace coremodels::sql {

constexpr std::int64_t kUnbounded = INT64_MAX;
constexpr char32_t kLastCharacter = 0x10FFFF;

// A phrase that the scripts of most servers never have. One that starts with `@ ` stands where a column's type does.
struct Clue {
  static constexpr int kProof = 2;

  std::string_view phrase;
  int weight = kProof;
};

// What tells its scripts from others', besides its lexemes.
struct Marks {
  std::span<const std::string_view> phrases{};
  std::string_view types{};
  std::span<const Clue> proofs{};  // if it has these, it is told by enough of them or not at all
};

// For the reader.
struct Words {
  std::string_view index_kinds = "unique|clustered|nonclustered";
  std::string_view index_hints{};               // they end CREATE INDEX, and say only how it is built
  std::string_view idle_verbs{};                // they start a statement that says nothing on the schema
  std::string_view constraining_options{};      // of a table
  std::string_view shadow_tables{};             // after the name of a virtual table and `_`
  std::string_view block_ends{};                // after END, they close what no BEGIN opened
  std::string_view built_in_first{};            // types that hide a user's of the same name
  std::string_view kindred_types{};             // read, but only a kindred server has them
  std::string_view large_types{};               // for BracketedDefaults
  std::string_view leading_clauses{};           // if there are any, a column's other clauses follow its default
  std::string_view closing_clauses{};           // they follow its comment
  std::span<const std::string_view> clauses{};  // of a column, besides the common ones
  std::string_view open_clauses{};  // if there are any, each clause of a column runs to the next of these words
  std::string_view formulas{};      // open clauses that compute the column
  std::string_view table_kinds = "unlogged";  // before TABLE
  std::string_view table_options{};           // the first words of those that are not common
  std::string_view table_lines{};             // among the columns, and no column
  std::string_view other_objects{};           // after CREATE
  std::string_view other_verbs{};
  std::string_view settings{};                       // before a list of `key = value`
  std::string_view described_by{};                   // the setting that is a description
  std::string_view idle_settings{};                  // the server adds these itself
  std::span<const std::string_view> idle_options{};  // of a table: they say what is so anyway
  std::string_view checks_in_settings{};             // how the key of a check starts
};

// The forms of ALTER TABLE.
struct Alter {
  std::string_view add = "ALTER TABLE {}\n  ADD ";     // without it, foreign keys stand in CREATE TABLE
  std::string_view add_another{};                      // in the same statement
  std::string_view dropped_constraint = "constraint";  // after DROP
  std::string_view renamed_constraint = "constraint";  // after RENAME
  std::string_view options{};
  std::string_view other_additions = "partition|system";  // after ADD, no column
  std::string_view other_drops{};
};

struct Names {
  enum class Folding : std::uint8_t { None, Lower, Upper };

  std::array<char, 2> quotes{'"', '"'};
  Folding folding = Folding::None;                         // of a bare name
  std::string (*identity)(std::string_view) = lower_case;  // equal for two that clash; none where case matters
  std::string (*landed)(std::string_view) = nullptr;       // what loaders make of another system's name
  std::string_view default_schema{};
  std::string_view usual_schema{};  // for tables with none, where creating a schema makes it the session's
  std::string_view reserved{};      // besides the usual words, where names are written bare
  std::string_view forbidden{};     // characters, even in quotes
  std::string_view forbidden_in_tables = forbidden;
  // The server's own. Here a word may start or end with `*`.
  std::string_view system_schemas = "information_schema";
  std::string_view system_tables{};
  std::string_view system_columns{};
  std::string_view made_up{};  // for indexes and sequences, avoiding only the tables that exist by then
  // Of constraints that are given none: the one name of each primary key, and what is between a table's and a number.
  std::string_view primary_key{};
  std::string_view numbered_reference{};
  std::string_view numbered_check{};
};

struct Limits {
  std::size_t name = SIZE_MAX;
  std::size_t odd_bytes_in_table_name = SIZE_MAX;
  char32_t last_in_name = kLastCharacter;
  char32_t last_in_comment = kLastCharacter;
  std::size_t table_comment = SIZE_MAX;
  std::size_t column_comment = SIZE_MAX;
  std::size_t columns = SIZE_MAX;
  std::size_t statement = 1'000'000;  // in bytes, where it nests records
  int levels = 32;                    // of records, or of any nested type where lists may hold lists
  std::size_t labels = 65'535;        // of an enum
  std::array<double, 2> (*share_of_row)(const ColumnType&) = nullptr;  // of each limit on a row's size, from 0 to 1
  int (*alignment_in_row)(const ColumnType&) = nullptr;                // in bytes, where a row has gaps for it
  std::size_t key_columns = SIZE_MAX;
  std::size_t keys = SIZE_MAX;                     // and indexes, of one table
  std::int64_t key_length = kUnbounded;            // in characters
  std::int64_t whole_key_length = key_length;      // with SharedKeyLength
  std::int64_t clustered_key_length = kUnbounded;  // a longer primary key is NONCLUSTERED
  std::size_t operands = SIZE_MAX;                 // of a sum
  std::int64_t varchar = 0;
  std::int64_t varbinary = 0;
  int digits = 38;
  int scale = digits;
  int seconds = 6;  // digits of a fraction
};

// Where one of these is the name of `text`, the values are kept as text.
struct Types {
  struct Integer {
    std::string_view name;
    Scalar holds;
  };

  std::span<const Meaning> read{};                               // where it differs from kStandard
  std::string_view (*read_as)(std::string_view name) = nullptr;  // where a part of a name decides
  std::string_view no_length{};                                  // lengths that stand for none
  std::string_view no_byte_length{};
  std::string_view text = "TEXT";
  std::string_view varchar = "VARCHAR";
  std::string_view bytes = "BLOB";
  std::string_view varbinary = "VARBINARY";
  std::string_view boolean = "BOOLEAN";
  std::span<const Integer> integers{};  // from narrow to wide
  Integer any_integer{"BIGINT", Scalar::integer(64)};
  std::string_view decimal = "DECIMAL";
  int usual_scale = -1;  // for a decimal of any size; below 0 where the bare name holds one
  ColumnType (*decimal_for)(const Scalar&) = nullptr;  // where it has several
  std::string_view float32 = "REAL";
  std::string_view float64 = "DOUBLE PRECISION";
  std::string_view uuid{};
  std::string_view date = "DATE";
  std::string_view time = "TIME";
  std::string_view zoned_time{};
  std::string_view timestamp = "TIMESTAMP";
  std::string_view zoned_timestamp{};
  bool is_finest_unless_stated = true;  // otherwise a time has whole seconds
  bool takes_seconds = true;            // in brackets after the name, or at its `{}`
  std::string_view duration{};
  std::string_view enumeration{};
  std::string_view exact_enumeration{};  // it tells 'a' from 'A', and 'e' from 'é'
  std::string_view json = "JSON";
  std::string_view json_object = json;
  std::string_view json_array = json;
  // For the name, in upper case and without spaces, of a type that the model only comes near. Empty unless it has it.
  std::string (*native)(const std::string& name, const Shape&) = nullptr;
  // Types that are never chosen, and are written where a contract for this server names them. Those that are `loose`
  // take no key.
  std::string_view stated{};
  std::string_view stated_loose{};
  std::string_view collation{};        // of text that states none, if that is not one of code points
  std::string_view code_page_text{};   // the types that hold only the characters of their collation's code page
  std::string_view sized_by_prefix{};  // TINY, MEDIUM and LONG before these say how many bytes they hold
};

// What its types really hold, where that is more or less than their scalars say.
struct Extents {
  struct Years {
    Primitive kind;
    std::string_view names;  // empty for each of the kind that no earlier row names
    Period period;
  };

  EdgeValues text = edge_value::kNul;
  EdgeValues floats = edge_value::kNonFinite;
  EdgeValues decimals = 0;
  EdgeValues unsized_decimals = decimals;
  EdgeValues dates = 0;  // and timestamps, that have no row in `periods`
  bool orders_nan = true;
  std::span<const Years> periods{};
  std::string_view counted_in_utf16{};  // the types whose length is so
  std::string_view counted_in_bytes{};
  std::string_view numeric_booleans{};  // the types that are read as a boolean, and hold any byte
  bool floats_have_digits = false;      // DOUBLE(5,2)
  bool fills_in_enums = false;          // one that is NOT NULL and has no default gets its first value
  bool pads_keys = false;               // under any collation, trailing spaces make no other key
};
constexpr Period kDayToItsEnd{0, kSecondsPerDay};  // 24:00:00 too
// Of hours, with their minutes and seconds, to either side of zero.
constexpr Period signed_hours(std::int64_t hours) { return {-(hours * 3600 + 3599), hours * 3600 + 3599}; }

// Types that declare their members. Where there are records, one in a column needs no table.
struct Nesting {
  enum class Required : std::uint8_t { Never, OutsideLists, Members, MembersAndItems };

  std::string_view record{};
  std::string_view member = "{} {}";
  std::string_view list{};
  std::string_view map{};
  std::string_view nullable{};          // where a type takes no null without it; a nested one then never does
  Required required = Required::Never;  // what may be NOT NULL
  bool has_plain_lists = false;         // never null, and with no null or list in them
  bool has_boolean_keys = true;
  bool describes_members = false;
  bool folds_members = true;  // their names, as it does those of columns
  // For the reader: the names of these types.
  std::string_view records{};
  std::string_view tagged_unions{};
  std::string_view unions{};
  std::string_view spread{};  // a list of records, which the server turns into a list for each member
};

struct Literals {
  std::optional<std::string> (*text)(std::string_view) = nullptr;  // none for what a script cannot hold faithfully
  std::array<std::string_view, 2> truths{"FALSE", "TRUE"};
  std::string_view wide_integer = "{}";  // one that 64 bits do not hold
  std::string_view bytes = "X'{}'";
  std::string_view no_bytes = bytes;
  std::string_view byte = "{}";      // takes two hexadecimal digits
  std::string_view moment = "'{}'";  // takes the type too
  std::string_view utc = "+00:00";
  std::string_view list{};
  bool has_json = true;
};

struct Defaults {
  enum class Counters : std::uint8_t {
    OneInteger,  // that is never null
    Integers,    // one that may be null takes a sequence
    Numbers,
    Widest,  // any integers, which then have the type of `any_integer`
    None,
    LoneKey,  // the primary key, if it is one integer; `counter` is then its type
  };

  Counters counters = Counters::OneInteger;
  std::string_view counter{};
  std::string_view new_uuid{};
  std::string_view today = "CURRENT_DATE";
  std::string_view zoned_now = "CURRENT_TIMESTAMP";
  std::string_view now = "CURRENT_TIMESTAMP";  // this and the next take the digits of a second
  std::string_view utc_now{};
  std::string_view calls{};  // as its catalog prints them: those that are written back
};

// The conditions of a CHECK.
struct Conditions {
  std::string_view is_boolean{};  // where the type takes more
  std::string_view characters{};
  std::string_view bytes{};
  std::string_view text_bytes{};  // in UTF-8
  std::string_view exactly{};     // after a text, so that IN minds case; or after its type, so that a key does
  std::string_view matches{};
  std::string_view is_json{};  // this and the next four are on JSON
  std::string_view is_array{};
  std::string_view is_object{};
  std::string_view items{};
  std::string_view entries{};
  std::string_view as_json = "{}";  // a column of a stated type, so that those take it
  std::string_view count_set{};     // of the columns that are not null
  std::string_view unless_null = "{}";
};

// Its engine for regular expressions.
struct Regex {
  std::string_view end = "$";  // of the text, and not before a last line break
  int most_repeats = 255;
  bool multiplies_repeats = false;  // the limit is on those within each other together
  bool looks_ahead = true;
  bool looks_behind = true;       // for any length
  bool has_braced_codes = false;  // \x{1F600}
  bool nests_classes = false;
  std::string_view escapes = "dDsSwWnrtfuv123456789";  // those that are as in ECMA-262
  std::string_view wider_sets{};                       // of \d and \w: those that take the characters of every script
  bool dot_takes_line_breaks = false;
};

struct Keys {
  // Where it stores them and lets rows break them: the end of a sentence that says so.
  std::string_view unenforced{};
  std::string_view unenforced_references = unenforced;
  std::string_view unenforced_not_null{};
  std::string_view suffix{};   // of each key
  bool is_sort_order = false;  // the primary key is one of the table's options, and keeps no rows apart
  bool names_primary = true;
  bool has_unique = true;
  bool has_indexes = true;
  bool has_references = true;
  bool has_actions = true;
  bool refers_to_itself = true;
  bool refers_anywhere = true;                 // otherwise only to a table that is there by then, in the same schema
  bool (*takes)(const ColumnType&) = nullptr;  // as a part of a key
  bool (*may_refer)(const ColumnType& from, const ColumnType& to) = nullptr;  // though the names differ
};

// All but `quoted` are as the server stores them.
struct Commented {
  std::string_view kind;  // TABLE or TYPE
  std::string_view quoted, scope, table;
  std::string_view column;    // empty for the table itself
  std::string_view property;  // the source's name for the description, if it has one
  std::vector<std::string> settings{};
};

// What is to follow a table's columns. Each text is empty, or starts with a space.
struct Trailer {
  std::optional<std::string> options;  // as the source has them, if it is a script for this server
  std::string comment;
  std::vector<std::string> settings;
  std::string key;                      // the columns of its sort order
  std::vector<std::string_view> names;  // of its columns and their members
  bool has_defaults = false;
};

struct Ddl {
  // Unless with their columns, they need names.
  enum class Checks : std::uint8_t { WithColumn, AfterColumns, AfterTable };

  std::string_view create_schema = "CREATE SCHEMA IF NOT EXISTS";
  std::string_view table_options{};
  std::string_view session{};  // what a filtered index or a stored formula needs to have been set
  std::string_view create_record = "CREATE TYPE {} AS";
  std::string_view create_domain = "CREATE DOMAIN {} AS";
  Checks checks = Checks::WithColumn;
  // A statement, or with InlineComments a clause. The literal is empty if there are only settings.
  std::string (*comment)(const Commented&, const std::string& literal) = nullptr;
  std::string (*trailer)(const Trailer&) = nullptr;
};

// How it writes a row as JSON.
struct RowJson {
  bool prints_values = false;  // bytes in hexadecimal, and intervals and zoned times as its text has them
  std::string_view printed{};  // the types that are text there, though the model reads them as something else
  std::string_view objects{};  // those that are objects there
};

struct Dialect {
  std::string_view name{};
  std::string_view title{};
  std::string_view known_as{};  // by dbt and in contracts, whose types it then reads
  Traits<Lexeme> lexemes{};
  Traits<Syntax> syntax{};
  Traits<Ability> abilities{};
  Marks marks{};
  Words words{};
  Alter alter{};
  Names names{};
  Limits limits{};
  Types types{};
  Extents extents{};
  Nesting nesting{};
  Literals literals{};
  Defaults defaults{};
  Conditions conditions{};
  Regex regex{};
  Keys keys{};
  Ddl ddl{};
  Changes changes{};
  RowJson row_json{};

  bool has(Lexeme trait) const { return lexemes.contains(trait); }
  bool has(Syntax trait) const { return syntax.contains(trait); }
  bool has(Ability trait) const { return abilities.contains(trait); }
  bool minds_case() const { return names.identity == nullptr; }
  bool has_booleans() const { return types.boolean != types.any_integer.name; }
  bool enforces_keys() const { return keys.unenforced.empty(); }
  bool nests() const { return !nesting.record.empty(); }

  std::string quote(std::string_view plain) const;
  std::string quote(std::string_view scope, std::string_view plain) const {
    return scope.empty() ? quote(plain) : quote(scope) + "." + quote(plain);
  }
};

// The meanings that names of types have wherever a row says no other. It stands for a system that is not known.
extern const Dialect kStandard;
extern const Dialect kPostgres, kMySql, kSqlServer, kOracle, kSnowflake, kBigQuery, kDatabricks, kSqlite, kDuckDb,
    kClickHouse;

// Graphs store a row's place in this table, so a new one goes last.
inline constexpr std::array kDialects{&kStandard, &kPostgres,   &kMySql,  &kSqlServer, &kOracle,    &kSnowflake,
                                      &kBigQuery, &kDatabricks, &kSqlite, &kDuckDb,    &kClickHouse};

// Those that are read and written. The first is the default.
std::span<const Dialect* const> listed_dialects();
const Dialect& dialect_of(std::string_view vendor);
// By a name that tools use for it (`postgresql`, `mssql`, `spark`); kStandard for any other.
const Dialect& dialect_known_as(std::string_view name);

bool matches_any(std::string_view word, std::string_view words);
std::string spell(std::string_view spelling, std::string_view first, std::string_view second = {});
// Whether a string would need an escape for more than these control characters.
bool has_control_but(std::string_view text, std::string_view allowed);
// A string as the standard has it, and one with backslashes. None where it has a control character that they lack.
std::optional<std::string> plain_literal(std::string_view text);
std::optional<std::string> escaped_literal(std::string_view text);

// RE2.
constexpr Regex kLinearRegex{.most_repeats = 1000,
                             .multiplies_repeats = true,
                             .looks_ahead = false,
                             .looks_behind = false,
                             .has_braced_codes = true,
                             .escapes = "dDsSwWnrtfvbB",
                             .dot_takes_line_breaks = true};

// How a check says that text is a UUID, where the server has no such type.
constexpr std::string_view kUuidPattern = "^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$";
constexpr std::int64_t kUuidLength = 36;

}  // namespace coremodels::sql
