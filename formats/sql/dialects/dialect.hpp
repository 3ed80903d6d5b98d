#pragma once

#include <array>
#include <span>

#include "core/model/schema.hpp"
#include "core/text/strings.hpp"
#include "formats/sql/dialects/traits.hpp"
#include "formats/sql/dialects/types.hpp"

// A row states where its dialect departs from the defaults here. An empty spelling is something that it lacks; `{}` in
// one takes an argument. Words are in lower case with `|` between them, and a phrase is a pattern of read/cursor.hpp.
namespace coremodels::sql {

constexpr std::int64_t kUnbounded = INT64_MAX;
constexpr char32_t kLastCharacter = 0x10FFFF;

// What tells its scripts from others', besides its lexemes.
struct Marks {
  std::span<const std::string_view> phrases{};
  std::string_view types{};
  std::span<const std::string_view> proofs{};  // if it has these phrases, it is told by one of them or not at all
};

// For the reader.
struct Words {
  std::string_view index_kinds = "unique|clustered|nonclustered";
  std::string_view index_hints{};           // they end CREATE INDEX, and say only how it is built
  std::string_view idle_verbs{};            // they start a statement that says nothing on the schema
  std::string_view constraining_options{};  // of a table
  std::string_view shadow_tables{};         // after the name of a virtual table and `_`
  std::string_view block_ends{};            // after END, they close what no BEGIN opened
  std::string_view built_in_first{};        // types that hide a user's of the same name
  std::string_view kindred_types{};         // read, but only a kindred server has them
  std::string_view large_types{};           // for BracketedDefaults
  std::string_view leading_clauses{};       // if there are any, a column's other clauses follow its default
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
  std::array<double, 2> (*share_of_row)(const ColumnType&) = nullptr;  // of each limit on a row's size, from 0 to 1
  std::size_t key_columns = SIZE_MAX;
  std::size_t keys = SIZE_MAX;           // and indexes, of one table
  std::int64_t key_length = kUnbounded;  // in characters
  std::size_t operands = SIZE_MAX;       // of a sum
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
  std::string_view text = "TEXT";
  std::string_view varchar = "VARCHAR";
  std::string_view bytes = "BLOB";
  std::string_view varbinary = "VARBINARY";
  std::string_view boolean = "BOOLEAN";
  std::span<const Integer> integers{};  // from narrow to wide
  Integer any_integer{"BIGINT", Scalar::integer(64)};
  std::string_view decimal = "DECIMAL";
  int usual_scale = -1;  // for a decimal of any size; below 0 where the bare name holds one
  std::string_view float32 = "REAL";
  std::string_view float64 = "DOUBLE PRECISION";
  std::string_view uuid{};
  std::string_view date = "DATE";
  std::string_view time = "TIME";
  std::string_view zoned_time{};
  std::string_view timestamp = "TIMESTAMP";
  std::string_view zoned_timestamp{};
  bool is_finest_unless_stated = true;  // otherwise a time has whole seconds
  std::string_view duration{};
  std::string_view enumeration{};
  std::string_view exact_enumeration{};  // it tells 'a' from 'A', and 'e' from 'é'
  std::string_view json = "JSON";
  std::string_view json_object = json;
  std::string_view json_array = json;
  // For the name, in upper case and without spaces, of a type that the model only comes near. Empty unless it has it.
  std::string (*native)(const std::string& name, const Shape&) = nullptr;
  std::string_view collation{};        // of text that states none, if that is not one of code points
  std::string_view code_page_text{};   // the types that hold only the characters of their collation's code page
  std::string_view sized_by_prefix{};  // TINY, MEDIUM and LONG before these say how many bytes they hold
};

struct Literals {
  std::optional<std::string> (*text)(std::string_view) = nullptr;  // none for what a script cannot hold faithfully
  std::array<std::string_view, 2> truths{"FALSE", "TRUE"};
  std::string_view bytes = "X'{}'";
  std::string_view no_bytes = bytes;
  std::string_view moment = "'{}'";  // takes the type too
  bool has_json = true;
};

struct Defaults {
  enum class Counters : std::uint8_t {
    OneInteger,  // that is never null
    Integers,    // one that may be null takes a sequence
    Numbers,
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
  std::string_view exactly{};  // after a text, so that IN minds case
  std::string_view matches{};
  std::string_view is_json{};  // this and the next four are on JSON
  std::string_view is_array{};
  std::string_view is_object{};
  std::string_view items{};
  std::string_view entries{};
  std::string_view count_set{};  // of the columns that are not null
};

// Its engine for regular expressions.
struct Regex {
  std::string_view end = "$";  // of the text, and not before a last line break
  int most_repeats = 255;
  bool looks_behind = true;  // for any length
  bool nests_classes = false;
  std::string_view escapes = "dDsSwWnrtfuv123456789";  // those that are as in ECMA-262
};

struct Keys {
  // Where it stores them and lets rows break them: the end of a sentence that says so.
  std::string_view unenforced{};
  std::string_view unenforced_references = unenforced;
  bool (*may_refer)(const ColumnType& from, const ColumnType& to) = nullptr;  // though the names differ
};

// All but `quoted` are as the server stores them.
struct Commented {
  std::string_view kind;  // TABLE or TYPE
  std::string_view quoted, scope, table;
  std::string_view column;    // empty for the table itself
  std::string_view property;  // the source's name for the description, if it has one
};

struct Ddl {
  std::string_view create_schema = "CREATE SCHEMA IF NOT EXISTS";
  std::string_view table_options{};
  std::string_view create_record = "CREATE TYPE {} AS";
  std::string_view create_domain = "CREATE DOMAIN {} AS";
  std::string (*comment)(const Commented&, const std::string& literal) = nullptr;  // a statement, or InlineComments
};

struct Dialect {
  std::string_view name{};
  std::string_view title{};
  std::string_view known_as{};  // by dbt and in contracts, whose types it then reads
  bool is_listed = false;       // it is read and written, so --vendor takes it
  Traits<Lexeme> lexemes{};
  Traits<Syntax> syntax{};
  Traits<Ability> abilities{};
  Marks marks{};
  Words words{};
  Alter alter{};
  Names names{};
  Limits limits{};
  Types types{};
  Literals literals{};
  Defaults defaults{};
  Conditions conditions{};
  Regex regex{};
  Keys keys{};
  Ddl ddl{};

  bool has(Lexeme trait) const { return lexemes.contains(trait); }
  bool has(Syntax trait) const { return syntax.contains(trait); }
  bool has(Ability trait) const { return abilities.contains(trait); }
  bool minds_case() const { return names.identity == nullptr; }
  bool has_booleans() const { return types.boolean != types.any_integer.name; }
  bool enforces_keys() const { return keys.unenforced.empty(); }

  std::string quote(std::string_view plain) const { return enclose(plain, names.quotes[0], names.quotes[1]); }
  std::string quote(std::string_view scope, std::string_view plain) const {
    return scope.empty() ? quote(plain) : quote(scope) + "." + quote(plain);
  }
};

// The meanings that names of types have wherever a row says no other. It stands for a system that is not known.
extern const Dialect kStandard;
extern const Dialect kPostgres, kMySql, kSqlServer, kOracle, kSnowflake, kBigQuery, kDatabricks, kSqlite;

// Graphs store a row's place in this table, so a new one goes last.
inline constexpr std::array kDialects{&kStandard,  &kPostgres, &kMySql,      &kSqlServer, &kOracle,
                                      &kSnowflake, &kBigQuery, &kDatabricks, &kSqlite};

// The first is the default.
std::span<const Dialect* const> listed_dialects();
const Dialect& dialect_of(std::string_view vendor);
// By a name that tools use for it (`postgresql`, `mssql`, `spark`); kStandard for any other.
const Dialect& dialect_known_as(std::string_view name);

bool matches_any(std::string_view word, std::string_view words);
std::string spell(std::string_view spelling, std::string_view first, std::string_view second = {});
// Whether a string would need an escape for more than these control characters.
bool has_control_but(std::string_view text, std::string_view allowed);

// How a check says that text is a UUID, where the server has no such type.
constexpr std::string_view kUuidPattern = "^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$";
constexpr std::int64_t kUuidLength = 36;

}  // namespace coremodels::sql
