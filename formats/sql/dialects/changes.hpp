#pragma once

#include <string>
#include <string_view>

#include "core/model/schema.hpp"

namespace coremodels::sql {

// The statements of a migration. An empty one is a change that the server cannot make in place. They take these, of
// which each `_text` is a string that holds the name:
//   {table} {table_text} {scope_text} {bare_table_text} {column} {column_text} {path_text}
//   {name} {name_text} {place}: a new name, alone and with its schema; or that of a constraint
//   {definition} {type} {type_text} {nullability} {value} {columns} {columns_text} {count} {kind}
struct Changes {
  enum class Rebuild : std::uint8_t {
    Never,
    Beside,   // a new table is filled, and takes the name of the old one
    Through,  // the rows wait in a copy, as do those of each table that refers to it
  };

  std::string_view rename_table = "ALTER TABLE {table} RENAME TO {name}";
  std::string_view move_table{};  // to the schema {name}
  std::string_view set_options{};
  std::string_view set_settings{};
  std::string_view unset_setting{};
  std::string_view describe_table{};  // this and the next where comments are inline
  std::string_view describe_column{};
  std::string_view forget_table_comment{};  // this and the next where a second one is refused
  std::string_view forget_column_comment{};

  std::string_view add_column = "ALTER TABLE {table} ADD COLUMN {definition}";
  bool adds_required = true;
  bool adds_default = true;
  std::string_view drop_column = "ALTER TABLE {table} DROP COLUMN {column}";
  std::string_view rename_column = "ALTER TABLE {table} RENAME COLUMN {column} TO {name}";
  std::string_view before_renaming{};  // or dropping a column
  std::string_view restate{};
  bool restates_all = false;  // it is the one way to change a column
  std::string_view set_type = "ALTER TABLE {table} ALTER COLUMN {column} SET DATA TYPE {type}";
  std::string_view before_retyping{};
  std::string_view add_member{};  // of a nested record; {column} is its path
  std::string_view list_item{};   // in such a path
  bool (*takes_type)(const Shape& from, const Shape& to) = nullptr;
  // What follows `set_type`, to convert the values.
  std::string (*conversion)(const std::string& column, const std::string& type, const Shape& from,
                            const Shape& to) = nullptr;
  std::string_view set_not_null = "ALTER TABLE {table} ALTER COLUMN {column} SET NOT NULL";
  std::string_view drop_not_null = "ALTER TABLE {table} ALTER COLUMN {column} DROP NOT NULL";
  std::string_view set_default = "ALTER TABLE {table} ALTER COLUMN {column} SET DEFAULT {value}";
  std::string_view drop_default = "ALTER TABLE {table} ALTER COLUMN {column} DROP DEFAULT";
  std::string_view before_defaults{};
  std::string_view add_counter{};
  std::string_view drop_counter{};
  std::string_view continue_counter{};  // after the greatest value that is there
  std::string_view drop_formula{};

  bool knows_made_up_names = false;  // of constraints, so that one which was given no name is dropped as any other
  bool keys_hold_columns = false;    // no column changes under a key, and no key goes that a foreign key uses
  bool rules_hold_names = false;     // no column is renamed under a check or a formula
  bool views_hold_columns = false;
  std::string_view drop_constraint = "ALTER TABLE {table} DROP CONSTRAINT {name}";
  std::string_view drop_primary{};  // these three where they differ from that
  std::string_view drop_reference{};
  std::string_view drop_unique{};
  std::string_view drop_unnamed{};
  std::string_view drop_index = "DROP INDEX {place}";
  std::string_view rename_constraint{};

  std::string_view rename_type{};
  std::string_view add_label{};
  bool columns_copy_types = false;  // so that a type can be dropped and made anew under them

  Rebuild rebuild = Rebuild::Never;
  std::string_view begin{};  // this and the next stand around a script that rebuilds a table
  std::string_view commit{};
  std::string_view count_rows{};  // {value} is `+` for the old table and `-` for the new
};

}  // namespace coremodels::sql
