#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/model/schema.hpp"
#include "formats/sql/read/cursor.hpp"
#include "formats/sql/read/journal.hpp"
#include "formats/sql/read/parts.hpp"

// What the database holds as the script runs. Later statements change it, so the model is made only at the end.
namespace coremodels::sql {

struct Object;
// Stays with a column when it is renamed, and with its copy in another table. 0 is none.
using ColumnId = std::size_t;

// A piece of the script, and what the names in it meant when it ran.
struct Snippet {
  struct Mention {
    std::size_t size = 1;  // in tokens
    ColumnId column = 0;
    const Object* object = nullptr;  // a type or a sequence
  };

  Snippet() = default;
  explicit Snippet(Tokens from) : tokens(from.begin(), from.end()) {}
  bool is_empty() const { return tokens.empty(); }
  void append(Tokens more);
  Span where() const { return tokens.front().where; }

  std::vector<Token> tokens;
  std::map<std::size_t, Mention> mentions;  // by their first token
  std::string missing;                      // something that it needs and that is passed over: a function, say
};

struct Description {
  std::string text;
  Span where{};
  std::string property{};  // SQL Server's name for it
};

struct Setting {
  std::string key;  // in lower case
  Snippet whole;    // with its value
};

struct ColumnDefinition {
  ColumnId id = 0;  // 0 once it is dropped
  std::string name;
  Span where{};
  Snippet type;  // empty for a computed column of SQL Server
  const Object* user_type = nullptr;
  std::optional<bool> is_nullable;
  Snippet initial;  // what follows DEFAULT
  std::string initial_name;
  std::string not_null_name;
  bool is_bare = false;  // its name is as spelled, and not as the server folds it
  bool is_generated = false;
  Snippet generator;  // the clause that says so
  Snippet formula;    // of a computed column
  std::vector<Snippet> clauses;
  std::vector<Setting> settings;
  Description description;
  bool is_inherited = false;       // and not changed since
  std::vector<std::size_t> place;  // columns are in the order of this
};

struct KeyPart {
  std::string name;  // empty for an expression
  ColumnId column = 0;
  Snippet whole{};  // with its order, prefix length or operator class
};

struct Action {
  std::string event;   // DELETE or UPDATE
  std::string effect;  // CASCADE, SET NULL and so on
  std::vector<KeyPart> columns{};
  Span where{};
};

struct Constraint {
  enum class Kind : std::uint8_t { Dropped, Primary, Unique, Index, Foreign, Check, NotNull, Other };

  bool is(Kind wanted) const { return kind == wanted; }

  Kind kind = Kind::Other;
  std::string name{};
  Span where{};
  bool is_index = false;  // made by CREATE INDEX
  bool is_off = false;    // a later statement has stopped the server from enforcing it
  // `lead INDEX name head (parts) tail`. A check has its condition as the head, and any other rule all of itself.
  Snippet lead{};
  Snippet head{};
  std::vector<KeyPart> parts{};
  Snippet tail{};

  QualifiedName target_name{};
  const Object* target = nullptr;  // null while the table is yet to be made
  std::vector<KeyPart> target_parts{};
  std::vector<Action> actions{};
};

struct Label {
  std::string text;
  Span where{};
};

// A domain has one column, `VALUE`.
struct Object {
  enum class Kind : std::uint8_t { Table, Composite, Enum, Domain, Sequence };

  bool is(Kind wanted) const { return kind == wanted; }
  bool is_type() const { return kind != Kind::Table && kind != Kind::Sequence; }
  ColumnDefinition* column(ColumnId id) { return const_cast<ColumnDefinition*>(std::as_const(*this).column(id)); }
  const ColumnDefinition* column(ColumnId id) const;
  std::vector<const ColumnDefinition*> live_columns() const;

  Kind kind = Kind::Table;
  std::string scope;     // empty for the server's default schema
  std::string database;  // where the dialect keeps it; the scope starts with it if another has such a schema
  std::string name;
  Span where{};
  bool is_bare = false;  // as a column's
  bool is_dropped = false;
  bool is_temporary = false;  // it is kept only to follow a migration's rows
  Description description;
  Snippet lead;     // UNLOGGED
  Snippet options;  // what follows its columns
  std::vector<Setting> settings;
  Facts unread;

  std::deque<ColumnDefinition> columns;
  std::unordered_map<ColumnId, std::size_t> column_at;
  std::unordered_map<std::string, ColumnId> column_named;
  std::deque<Constraint> constraints;
  std::unordered_multimap<std::string, std::size_t> constraint_named;
  std::map<Constraint::Kind, std::size_t> unnamed_count;
  bool has_unknown_columns = false;  // a query gives them

  std::vector<const Object*> parents;
  std::vector<Object*> heirs;     // the tables that inherit from it, and its partitions
  const Object* whole = nullptr;  // of a partition
  Snippet bound;

  std::vector<Label> labels;  // Enum
  bool is_owned = false;      // Sequence
};

// A statement that is passed over, or that only the same server can run again.
struct Aside {
  std::string what;  // "view 'sales'"
  Span where{};
  std::size_t count = 1;  // 0 once it is dropped
  Snippet statement{};    // if tables may need it
};

struct SchemaDefinition {
  Span where{};
  std::string options;
};

class Catalog {
 public:
  explicit Catalog(Grammar grammar) : grammar_(grammar) {}

  const Grammar& grammar() const { return grammar_; }
  const std::deque<Object>& objects() const { return objects_; }
  std::deque<Object>& objects() { return objects_; }
  const std::deque<Aside>& asides() const { return asides_; }

  Object* find_relation(const QualifiedName& name) const { return find(name, false); }
  Object* find_type(const QualifiedName& name) const { return find(name, true); }
  bool is_taken(const QualifiedName& name, Object::Kind kind) const;
  // The scope in which the name would be made.
  std::string scope_for(const QualifiedName& name) const;
  Object& create(Object::Kind kind, const QualifiedName& name);
  void rename(Object& object, const std::string& scope, const std::string& name);
  void drop(Object& object, bool cascades = false);
  void drop_temporary_tables();
  void drop_schema(const std::string& scope);
  void rename_schema(const std::string& from, const std::string& to);
  bool has_schema(const std::string& scope) const;
  void set_search_path(const std::vector<std::string>& scopes);

  ColumnId id_of(const Object& table, std::string_view name) const;
  ColumnDefinition* find_column(Object& table, std::string_view name) const;
  ColumnDefinition& add_column(Object& table, ColumnDefinition column);
  void rename_column(Object& table, ColumnDefinition& column, std::string name);
  void drop_column(Object& table, ColumnDefinition& column);
  void for_each_column_of(const Object& type, const std::function<void(Object&, ColumnDefinition&)>& visit);
  // The table, and then each table that has its columns.
  static std::vector<Object*> with_heirs(Object& table);

  void add_constraint(Object& table, Constraint constraint);
  // Those of that name, whether the script gave it or the server made it up.
  std::vector<Constraint*> find_constraints(Object& table, std::string_view name) const;
  void drop_constraint(Object& table, Constraint& constraint);
  void rename_constraint(Object& table, std::string_view from, const std::string& to);
  Object* table_of_index(const QualifiedName& name) const;

  // Finds what the names in it mean now. With `only_enclosed`, a word outside parentheses is never a column.
  void bind(Snippet& snippet, const Object& table, bool only_enclosed = false) const;
  void bind(ColumnDefinition& column, const Object& table) const;
  void bind(std::vector<KeyPart>& parts, const Object& table) const;

  Aside& pass_over(std::string what, Span where);
  void forget(const std::string& what);
  // Notes a function, or the like, that the output will not have.
  void mark_missing(const std::string& name) { missing_.insert(grammar_.identity_of(name)); }
  bool is_missing(const std::string& name) const { return missing_.contains(grammar_.identity_of(name)); }

  Parts others;  // than tables and types
  Journal journal;
  bool has_unknown_parts = false;                                  // so a table may be there that was not seen
  std::unordered_map<std::string, std::string> altering_routines;  // by lower-case name, each with its digest
  std::unordered_map<std::string, std::size_t> times_run;          // of each unknown statement, by its digest
  std::unordered_set<std::string> temporary_tables;                // by their identities
  std::map<std::string, SchemaDefinition> schemas;
  std::string database;                                    // the session's
  std::string enclosing_scope;                             // of the CREATE SCHEMA that the statement is a part of
  std::unordered_map<std::string, std::string> variables;  // those of SQL Server that are known to hold a text
  std::unordered_set<std::string> virtual_tables;          // by their identities
  std::deque<Source> texts;                                // strings that were run, which tokens point into
  bool has_server_names = false;                           // a constraint has a name of the kind that MySQL makes up

 private:
  Object* find(const QualifiedName& name, bool is_type) const;
  std::string key_of(std::string_view scope, std::string_view name, bool is_type) const;
  std::string plain_scope(const std::string& scope) const;
  std::string placed(const std::string& scope, const QualifiedName& name) const;
  void enter(Object& object);
  void leave(const Object& object);
  std::string implied_name(Object& table, const Constraint& constraint) const;
  std::size_t bind_object(Snippet& snippet, std::size_t at) const;

  Grammar grammar_;
  std::deque<Object> objects_;
  std::unordered_multimap<std::string, Object*> by_name_;
  std::unordered_map<std::string, std::vector<Object*>> by_scope_;
  std::unordered_map<std::string, Object*> by_index_;
  std::unordered_map<std::string, std::string> homes_;  // of each schema, the first database that had one
  std::size_t first_of_session_ = 0;                    // among the objects
  std::vector<std::string> search_path_{""};
  bool has_search_path_ = true;  // pg_dump has none, so a bare name in its scripts is built in
  ColumnId last_column_ = 0;
  std::deque<Aside> asides_;
  std::unordered_map<std::string, std::size_t> aside_at_;
  std::unordered_set<std::string> missing_;
};

// As a server names a constraint that was given no name: the longer of its first two parts is cut to fit.
std::string made_up_name(std::string_view table, std::string_view columns, std::string_view label,
                         const Grammar& grammar);
// A name in a string, as `nextval` and `sp_rename` take it: its parts.
std::vector<std::string> parse_dotted_name(const std::string& text, const Grammar& grammar);
// The first `count` of the parts, as the name of an object.
QualifiedName qualified(const std::vector<std::string>& parts, std::size_t count, Span where);

}  // namespace coremodels::sql
