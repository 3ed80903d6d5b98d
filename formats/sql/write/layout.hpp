#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/model/naming.hpp"
#include "formats/sql/native.hpp"
#include "formats/sql/write/column_type.hpp"

namespace coremodels::sql {

// Also a member of a nested type: a field, a list's item, or a map's key or value. Only the first has an element.
struct Column {
  const Element* element = nullptr;
  const Shape* shape = nullptr;
  std::string plain_name;
  std::string name;  // quoted
  ColumnType type;
  std::optional<std::string> own_type{};  // as the source has it, if that is a script for this server
  bool is_counter = false;                // the server numbers it
  bool is_checked = false;                // a CHECK names it
  bool takes_null = true;
  std::vector<Column> members{};
};

// A table, or another type that the script creates, under its names.
struct Table {
  const Column* column(std::string_view element_name) const;
  Column* column(std::string_view element) { return const_cast<Column*>(std::as_const(*this).column(element)); }
  // Empty unless the table has each of them, and none is named twice.
  std::vector<const Column*> columns_for(const Value& element_names) const;

  const Type* type = nullptr;  // null where the script creates nothing
  bool is_table = false;
  std::string scope{};  // empty for the default schema
  std::string database{};
  std::size_t position = 0;  // in the script
  std::string kind{};        // what stands before TABLE
  std::string wanted_name{};
  std::string plain_name{};
  std::string name{};  // quoted, with its scope
  std::vector<Column> columns{};
  std::unordered_map<std::string_view, std::size_t> column_at{};  // by the element's name
};

// What the parts of the writer share.
class Layout {
 public:
  Layout(const Schema& written, const Target& target, Tally& account);

  bool is_exact() const { return style == Style::Exact; }
  bool has_checks() const { return is_exact() && dialect.has(Ability::Checks); }
  bool can_check(const Column& column) const {
    return has_checks() && !(column.is_counter && dialect.has(Ability::CountersAreUnchecked));
  }
  void keep_named(const Node& node, const std::string& name, const std::string& written, bool invented) const;
  // The fact of native.hpp with this key, if the script is for the server that it came from.
  const Fact* own(const Facts& facts, std::string_view key) const;

  native::ColumnSpelling spelling_of(const Facts& facts) const;

  // A quoted name for a key, check or index of the table, near to `wanted`; `origin` is told of a change.
  std::string claim_name(const Table& table, const std::string& wanted, const Node* origin);
  // `body`, behind the name that the source gave it, or one that the server needs.
  std::string constraint(const Table& table, const Node& origin, const std::string& name, std::string_view prefix,
                         const std::string& body);
  std::string check(const Table& table, const Node& origin, const std::string& name, const std::string& condition);

  // The options that the source gave as `key = value`, if it is a script for this server.
  std::vector<std::string> settings_of(const Facts& facts) const;

  const Schema& schema;
  const Dialect& dialect;
  const Style style;
  Tally& tally;
  const bool is_from_sql;  // so its native facts are those of native.hpp
  const bool is_native;    // and from this very server
  const bool is_origin;    // or from the catalog of one
  const bool declares_members;
  std::vector<Table> tables;      // by type id
  std::vector<bool> is_declared;  // by type id: a column spells out the record's fields

 private:
  std::string spell_name(const std::string& wanted, const std::string& plain, const Facts& facts) const;
  std::string scope_of(const Type& type) const;
  std::vector<std::string> claim_all(NameRules rules, const std::vector<NameRequest>& requests) const;
  NameRules name_rules(bool of_tables, bool folds = true) const;
  void place_tables(const Target& target);
  void name_tables(bool are_placed);
  void lay_out_columns(Table& table);
  void lay_out_members(Column& column, int level, bool is_in_list);
  bool is_as_spelled(const Shape& shape) const;
  std::optional<std::string> own_type_of(const Shape& shape, const Facts& facts) const;
  void give_references_the_type_of_their_key();

  bool has_package_;
  bool has_server_names_;
  bool has_nested_records_;  // in the source's dialect
  std::map<std::string, NameScope> names_in_scope_;
};

// Whether the schema was read from a script for this server, and is to be written in its spelling.
bool stays_native(const Schema& schema, const Target& target);
// Whether the server lets a column of the one type refer to a column of the other.
bool can_refer(const Column& from, const Column& to, const Dialect& dialect);
constexpr bool is_printable(char32_t code) { return code >= 0x20 && (code < 0x7F || code >= 0xA0); }
// JSON has a null of its own.
bool is_not_null(const Element& element);
// Whether its type takes no null, with no word said.
bool is_never_null(const Column& column, const Dialect& dialect);
std::string list_of(const std::vector<const Column*>& columns, std::string_view separator = ", ");

}  // namespace coremodels::sql
