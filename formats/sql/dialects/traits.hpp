#pragma once

#include <cstdint>
#include <initializer_list>

// What a dialect has or lacks. A row lists those that it has.
namespace coremodels::sql {

enum class Lexeme : std::uint8_t {
  AngleTypes,   // ARRAY<T>
  AtVariables,  // @name; and #name, a temporary table
  BackslashCommands,
  BackslashEscapes,  // in every string
  BacktickNames,
  BracketNames,
  ColonCommands,  // :setvar, and $(name)
  DelimiterCommand,
  DollarQuotes,
  DoubleQuotedStrings,
  EscapeStrings,  // E'\n'
  EscapesInNames,
  GoBatches,
  HashComments,
  NationalStrings,  // N'a'
  NestedComments,
  NumberedEscapes,  // \x41, \u0041
  RawStrings,       // r'a\b'
  SlashComments,
  TripleQuotes,
  VersionedComments,  // what stands in /*!50001 ... */ is run
};

// What its statements may say, and what they mean.
enum class Syntax : std::uint8_t {
  AlterLists,         // one ADD or DROP serves a list, and a bare DROP is of a constraint
  BareChecks,         // CHECK a > 0
  BareComparisons,    // DEFAULT a = b
  BareFormulas,       // `total AS a + b`, with no type
  BeginAtomic,        // no other BEGIN opens a block
  BracketedDefaults,  // an expression needs them, as does any default of a large type; it may name columns
  CaseSensitiveTables,
  Catalogs,        // a database stands before a schema, and is kept
  ColumnKeyLists,  // a column's own key may list several
  ConvertTypeFirst,
  CountersTakeNull,
  CutsLongNames,        // in bytes, where others refuse one with too many characters
  DatabasesAreSchemas,  // in USE, where a catalog holds them
  DefaultFirst,         // before NOT NULL
  DumpsSystemTables,
  EmptyTables,
  FreeTypeNames,  // any words, or none
  IndexLines,     // INDEX name (a) among the columns
  KeyLines,       // KEY name (a) among the columns, which is how its indexes are written
  KeyPrefixes,    // KEY (title(20))
  KeysShrink,     // a key outlives all but the last of its columns
  KeysTakeNull,
  LengthCountsBytes,
  LikeClasses,  // LIKE '[0-9]'
  LikeCopiesAll,
  MatchesMindCase,  // LIKE and regexp_like
  NamedDefaults,
  OpenOptions,  // options may stand before a table's columns or in their place, and its query adds none
  OptionalSemicolons,
  PartialIndexes,
  PathsInQuotes,        // `project.dataset.table`, or bare with hyphens
  Procedural,           // IF, EXEC and labels stand in the script itself
  ReferencesByName,     // a foreign key looks in its table's schema, and outlives its target
  RestatedColumns,      // ALTER COLUMN a INT NOT NULL
  RowIds,               // a lone INTEGER primary key is generated; another takes null, unless an option forbids it
  SchemasAreDatabases,  // and the one that the script runs in has no name
  SequenceNamesAsText,  // nextval('a')
  SequenceNamesAsWords,
  Sequences,
  SerialIsUnique,
  StringsAsNames,
  TablesAreTypes,
  TildeMatchesWhole,
  TrailingComma,
  TypeAliases,           // CREATE TYPE a AS any type
  TypesOnlySuggestNull,  // a column's NULL overrides the NOT NULL of its type
  UseKeepsSchema,
  UserTypes,
  UtcClock,
  XmlCollections,
};

// What its tables hold and enforce.
enum class Ability : std::uint8_t {
  AnyAction,  // of a foreign key
  Arrays,
  Checks,
  ChecksRefuseNull,  // a condition must be true, not merely not false
  CommentsCountBytes,
  CountersAreUnchecked,  // no CHECK may name one
  CountersNeedIndex,
  CoveringIndexes,  // INCLUDE (a)
  IndexesNeedNames,
  InlineComments,
  JsonType,
  NoRewriteOfChecked,  // no action may rewrite a column that a CHECK names
  OneCascadePath,      // no action may reach a table twice, or rewrite a counter
  OwnedSequences,
  ReferencesInAnyOrder,
  Restrict,
  Schemas,
  SharedKeyLength,  // the limit is on a whole key, not on each column
  TrailingSpaceInNames,
  UncheckedReferences,  // a column's own REFERENCES may be taken without a look at the types
  UniqueTakesOneNull,
};

template <class Trait>
class Traits {
 public:
  constexpr Traits(std::initializer_list<Trait> traits = {}) {
    for (const Trait trait : traits) bits_ |= std::uint64_t{1} << static_cast<unsigned>(trait);
  }
  constexpr bool contains(Trait trait) const { return (bits_ >> static_cast<unsigned>(trait) & 1U) != 0; }

 private:
  std::uint64_t bits_ = 0;
};

}  // namespace coremodels::sql
