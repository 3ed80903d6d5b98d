#pragma once

#include <array>
#include <deque>
#include <set>

#include "formats/sql/alter/migration.hpp"
#include "formats/sql/alter/spelling.hpp"

// What the parts of the writer of migrations share.
namespace coremodels::sql::alter {

// In the order in which they run.
enum class Phase : std::uint8_t {
  Prepare,
  DropViews,
  DropReferences,
  DropRules,
  DropTables,
  Rename,  // what comes before has the old names, and what comes after the new
  Types,
  Columns,
  Tables,
  Rules,
  References,
  Tidy,
  Views,
  Last,
};

// Either side may be null.
struct ColumnPair {
  bool is_kept() const { return was != nullptr && now != nullptr; }

  const ColumnDefinition* was = nullptr;
  const ColumnDefinition* now = nullptr;
  bool is_retyped = false;
  bool loses_values = false;
  std::vector<Span> new_members{};  // of its nested records, if nothing else changes in its type
};

struct ObjectPair {
  bool is_kept() const { return was != nullptr && now != nullptr; }
  const Object& either() const { return now != nullptr ? *now : *was; }

  const Object* was = nullptr;
  const Object* now = nullptr;
  std::vector<ColumnPair> columns{};
  bool is_remade = false;  // a type or a table that is dropped and made anew, with its values
};

// What a statement is about. Those of the row's arguments that are names follow from it.
struct Subject {
  const Object& table;
  const ColumnDefinition* column = nullptr;
  bool has_old_name = false;
  std::string name{};  // plain
  std::map<std::string, std::string> more{};
};

class Work {
 public:
  explicit Work(const MigrationRequest& asked);

  std::string spell(std::string_view spelling, const Subject& subject) const;
  const std::string& add(Phase phase, std::string statement);
  const std::string& add(Phase phase, std::string_view spelling, const Subject& subject);
  // Only the first time, and not if the row has no such statement.
  void add_once(Phase phase, std::string_view spelling, const Subject& subject);
  void destroy(const Object& table, const ColumnDefinition* column, const std::string& statement);
  void note(Cause cause, std::string path, std::string explanation, Span where);
  [[noreturn]] void refuse(std::string_view change, const Object& table, const ColumnDefinition* column,
                           Span where) const;
  // Whether it calls a routine that the database will not have; it is then noted as left out.
  bool lacks_routine(const Snippet& snippet, const Object& table);
  // In one spelling, whatever its case, quotes and brackets.
  std::string form_of(const std::string& sql) const;
  // The column in the model, where that has it.
  const Element* element_of(const ColumnDefinition& column);
  const Schema& model_of(bool is_new);
  Migration finish();

  const MigrationRequest& request;
  const Catalog& before = request.before;
  const Catalog& after = request.after;
  const Grammar& grammar = after.grammar();
  const Dialect& dialect = *grammar.dialect;
  const Changes& changes = dialect.changes;
  Speller speller{grammar};
  std::deque<ObjectPair> pairs;  // those of the new side in its order, and then those that are gone, the last first
  std::unordered_map<const Object*, ObjectPair*> pair_of;
  std::unordered_map<const ColumnDefinition*, ColumnPair*> column_pair_of;

 private:
  std::array<std::deque<std::string>, static_cast<std::size_t>(Phase::Last) + 1> phases_;
  std::set<std::string> said_once_;
  std::array<std::optional<Schema>, 2> models_;
  std::unordered_map<const ColumnDefinition*, const Element*> elements_;
  Migration result_;
};

std::string subject_of(const Object& table, const ColumnDefinition* column = nullptr);
inline bool is_table(const ObjectPair& pair) { return pair.either().is(Object::Kind::Table); }
// Each object that is there at the end of its script.
std::vector<const Object*> objects_of(const Catalog& catalog);

// pairing.cpp
void pair_objects(Work& work);
void write_renames(Work& work);
// retyping.cpp: finds the columns whose type changes, and asks the comparison which of them may lose values.
void find_retyped_columns(Work& work);
// types.cpp
void find_remade_types(Work& work);
void write_types(Work& work);
// columns.cpp
struct Facets {
  explicit Facets(Work& work, const ObjectPair& table, const ColumnPair& column);
  bool any() const { return type || nullability || initial || counter || formula || clauses; }

  bool type, nullability, initial, counter, formula, clauses, comment;  // whether each differs
};
void write_columns(Work& work, const ObjectPair& table);
// The name of the sequence that a serial column counts by; empty for any other.
std::string serial_sequence_of(const Work& work, const ColumnDefinition& column, const Object& table, bool is_new);
// What the rows that are there get in a new column that has no default and takes no null; empty if nothing says.
std::string filling_of(Work& work, const Object& table, const ColumnDefinition& column);
// constraints.cpp
struct ConstraintChanges {
  std::vector<const Constraint*> dropped;
  std::vector<const Constraint*> added;
  std::vector<std::pair<std::string, std::string>> renamed;
};
std::vector<const Constraint*> constraints_of(const Object& table, const Catalog& catalog);
ConstraintChanges compare_constraints(Work& work, const ObjectPair& table);
void write_constraints(Work& work);
void add_constraint(Work& work, const Object& table, const Constraint& constraint);
// As a line of CREATE TABLE; empty for one that is left out.
std::string line_of(Work& work, const Object& table, const Constraint& constraint);
// tables.cpp
void find_remade_tables(Work& work);
void write_tables(Work& work);
// views.cpp: also notes what is not migrated.
void write_views(Work& work);
// The statement, or its rest, that starts there, as the script has it.
std::string statement_at(Span where, const Dialect& dialect);

}  // namespace coremodels::sql::alter
