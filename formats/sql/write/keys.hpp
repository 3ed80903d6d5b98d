#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/sql/write/pieces.hpp"

namespace coremodels::sql {

// What a table's keys and indexes add to the script.
struct KeyTexts {
  std::vector<std::string> lines;  // of CREATE TABLE
  std::string statements;          // that follow it
  std::string order{};             // the columns of a primary key that is a sort order
};

// Why the server takes no key on these columns, for their types or their number.
std::optional<std::string> obstacle_to_key(const std::vector<const Column*>& columns, const Dialect& dialect);

class KeyWriter {
 public:
  KeyWriter(Layout& layout, Pieces& pieces) : layout_(layout), pieces_(pieces), written_(layout.tables.size()) {}

  // The primary key, the unique keys and the indexes.
  KeyTexts keys_of(const Table& table);
  // Statements, or lines of CREATE TABLE that each follow a comma; only once every table has its keys.
  std::string foreign_keys_of(const Table& table);
  bool has_filtered_index() const { return has_filtered_index_; }

 private:
  using Columns = std::vector<const Column*>;
  // `lead INDEX name head (parts) tail`
  struct Form {
    std::string lead{};
    std::string head{};
    std::string parts{};
    std::string tail{};
    bool is_index = false;
  };
  struct Written {
    std::size_t count = 0;
    bool has_primary = false;
    std::map<Columns, Columns> referable;  // the columns of each key in its own order, by the same in the table's
    std::vector<const Column*> leading;
  };

  Written& written_for(const Table& table);
  std::optional<std::string> obstacle(const Table& table, const Columns& columns, bool is_as_given);
  std::optional<Form> own_form(const native::Index& layout, const Table& table);
  std::optional<Form> form_after(const Fact& key, const Value& names, const Table& table);
  void note_if_unenforced(const Fact& key, std::string_view how);
  void add_key(const Table& table, const Fact& key, KeyTexts& texts);
  std::optional<std::string> filter_of(const Table& table, const Value& pieces);
  std::optional<Form> plain_form(const Table& table, const Fact& index, Columns& columns);
  void add_index(const Table& table, const Fact& index, KeyTexts& texts);
  void write_index(const Table& table, const Fact& origin, const std::string& name, bool is_unique, const Form& form,
                   KeyTexts& texts);

  std::optional<std::string> obstacle_to_reference(const Table& table, const Table& other) const;
  std::optional<std::string> match_to_key(Columns& from, Columns& to, const Table& other);
  std::optional<std::string> foreign_key(const Table& table, const Fact& key);
  std::string actions_after(const Fact& key, const Table& table, const Columns& from);
  bool takes_action(const native::Action& action, const Table& table, const Columns& from, TypeId other);
  bool joins_cascades(const std::string& event, TypeId one, TypeId other);

  Layout& layout_;
  const Dialect& dialect_ = layout_.dialect;
  Pieces& pieces_;
  bool has_filtered_index_ = false;
  std::vector<Written> written_;                         // by type id
  std::map<std::string, std::vector<TypeId>> cascades_;  // by event, a forest of the tables that actions connect
};

}  // namespace coremodels::sql
