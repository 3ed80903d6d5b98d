#pragma once

#include "core/transform/context.hpp"
#include "formats/sql/read/catalog.hpp"
#include "formats/sql/read/statements.hpp"

// The statements of a script, applied to a catalog.
namespace coremodels::sql {

// Told from the script. Where several remain that read one of its types differently, an InputError names them.
Grammar detect_grammar(const Source& source);

struct Script {
  const Source& source;
  std::string_view text;  // a part of it
  DecodeContext& context;
  bool is_migration = false;
};
// Returns the form of its statements, if it is a migration.
std::string run_script(const Script& script, Catalog& catalog);

struct Session {
  Catalog& catalog;
  // The statement may stand under a test that is not evaluated, so making a thing twice is no fault.
  bool is_conditional = false;
  std::size_t copied = 0;  // columns and constraints, by LIKE and INHERITS
  // All that ran before is known, so a statement that needs what is not there fails.
  bool is_migration = false;
  bool is_settled = false;  // the statement in hand fails, or is known to change nothing

  // Notes why a migration's statement fails. False where that cannot be told.
  bool fail(const Object* table, std::string reason);
  // Null if there is none; a statement that `needs` it then fails.
  Object* find_table(const QualifiedName& name, bool needs = true);
  bool lacks_column(const Object& table, const std::string& name);
  void add_constraint(Object& table, Constraint constraint);

  // Reports the tokens as a statement, or a part of one, that is not applied.
  void pass_over(Tokens tokens) const;
  // Null if the name is taken and the script allows for that.
  Object* create(Object::Kind kind, Cursor& cursor);
};

// Each of these starts after the word for the kind of object, and returns false for what it does not apply.
void create_table(Session& session, Cursor& cursor, Tokens lead);
void read_table_body(Session& session, Object& table, Cursor body);
bool create_index(Session& session, Cursor& cursor, Tokens lead);
bool alter_table(Session& session, Cursor& cursor);
bool alter_column(Session& session, Object& table, ColumnDefinition& column, Cursor& cursor);
// RENAME TO and SET SCHEMA, which objects of all kinds have.
bool move_object(Catalog& catalog, Object& object, Cursor& cursor);
bool alter_members(Session& session, Object& table, Cursor& cursor, bool only);
bool create_type(Session& session, Cursor& cursor);
bool alter_type(Session& session, Cursor& cursor);
void create_domain(Session& session, Cursor& cursor);
void create_sequence(Session& session, Cursor& cursor);
bool alter_sequence(Session& session, Cursor& cursor);

// Follows what a migration's INSERT, UPDATE, DELETE or TRUNCATE does with the rows.
void follow_rows(Session& session, Cursor statement);
// Notes each table that the query reads as copied into this one.
void note_copies(Catalog& catalog, const Object& table, Tokens query, const std::set<std::string>& columns = {});

// These start after their first word.
bool comment_on(Catalog& catalog, Cursor& cursor);
bool call_procedure(Catalog& catalog, Cursor& cursor);

// Where the server folds bare names to upper case, gives tables and columns their names as the script spelled them.
// It is the last thing to be done with the catalog.
void restore_spelling(Catalog& catalog);

// After UNSET.
bool remove_settings(Cursor& cursor, std::vector<Setting>& settings);
void take_checks_from_settings(Catalog& catalog, Object& table);
// The actions of ALTER TABLE that only warehouses have. False, with nothing read, for any other.
bool alter_in_warehouse(Session& session, Object& table, Cursor& action);
// USE, in a dialect that has databases above its schemas.
void use_place(Catalog& catalog, Cursor& cursor);

// The options after a table's columns. A comment among them is the table's description.
void read_table_options(Catalog& catalog, Object& table, Cursor& cursor);

}  // namespace coremodels::sql
