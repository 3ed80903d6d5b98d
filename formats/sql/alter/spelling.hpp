#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "formats/sql/read/catalog.hpp"

// What a catalog holds, as SQL again. The writer of schemas may split a check or leave a name to the server; a
// migration needs each constraint whole, and under the name by which the next one will drop it.
namespace coremodels::sql::alter {

// Whether it still stands: one goes with a column that it names, and with the table that it refers to.
bool is_live(const Constraint& constraint, const Object& table, const Catalog& catalog);
const Object* target_of(const Constraint& key, const Catalog& catalog);
std::vector<const ColumnDefinition*> columns_of(const Constraint& constraint, const Object& table);
std::vector<const ColumnDefinition*> referred_columns_of(const Constraint& key, const Catalog& catalog);
// It is made and dropped by a statement of its own.
bool stands_apart(const Constraint& constraint, const Dialect& dialect);
bool is_not_null(const ColumnDefinition& column, const Object& table, const Dialect& dialect);

class Speller {
 public:
  explicit Speller(const Grammar& grammar) : grammar_(grammar), dialect_(*grammar.dialect) {}

  // From now on it is spelled under the name that it has at the end.
  void call(const Object& object, const std::string& name) { objects_[&object] = name; }
  void call(const ColumnDefinition& column, const std::string& name) { columns_[&column] = name; }

  // With the schema and database of `object`.
  std::string place_of(const Object& object, const std::string& name) const;
  std::string name_of(const Object& object) const;
  const std::string& plain_name_of(const ColumnDefinition& column) const;
  std::string name_of(const ColumnDefinition& column) const { return dialect_.quote(plain_name_of(column)); }
  std::string literal(std::string_view text) const;
  std::string text_of(const Snippet& snippet, const Object& table) const;

  // A serial one is its integer.
  std::string type_of(const ColumnDefinition& column) const;
  std::string default_of(const ColumnDefinition& column, const Object& table) const;
  std::string clauses_of(const ColumnDefinition& column, const Object& table, std::string_view only = "*") const;
  struct Facets {
    bool is_not_null = false;
    bool has_default = true;
  };
  std::string definition_of(const ColumnDefinition& column, const Object& table, Facets facets) const;
  // With no name, or for an index with neither that nor its table.
  std::string body_of(const Constraint& constraint, const Object& table, const Catalog& catalog) const;
  // A line of CREATE TABLE, or a statement if it stands apart.
  std::string definition_of(const Constraint& constraint, const std::string& name, const Object& table,
                            const Catalog& catalog) const;
  // A statement, or with InlineComments a clause.
  std::string comment_on(const Object& table, const ColumnDefinition* column) const;
  std::string create_table(const Object& table, const std::string& name, const std::vector<std::string>& lines) const;
  std::string create_type(const Object& type, const Catalog& catalog) const;

 private:
  std::string parts_of(const std::vector<KeyPart>& parts, const Object& table) const;

  Grammar grammar_;
  const Dialect& dialect_;
  std::unordered_map<const Object*, std::string> objects_;
  std::unordered_map<const ColumnDefinition*, std::string> columns_;
};

}  // namespace coremodels::sql::alter
