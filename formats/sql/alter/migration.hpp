#pragma once

#include <string>
#include <vector>

#include "core/transform/ledger.hpp"
#include "formats/sql/read/catalog.hpp"

// The script that takes a database from one catalog to another.
namespace coremodels::sql {

struct Rename {
  std::string subject;  // `table`, `table.column`, or either behind its schema
  std::string name;
  bool is_asked_for = true;  // so that it is an error if it fits nothing
};

struct MigrationRequest {
  const Catalog& before;  // both of one dialect
  const Catalog& after;
  std::vector<Rename> renames{};
  bool are_scripts = true;      // otherwise one says nothing on schemas and storage, which stay as they are
  bool absent_is_zero = false;  // as in protobuf, so that the rows which are there have a value for a new column
};

struct Migration {
  struct Destruction {
    std::string subject;
    std::string statement;
  };

  std::string script;
  std::vector<Destruction> destructive;
  Ledger lossiness;
};

// A change that the dialect cannot make is an InputError.
Migration write_migration(const MigrationRequest& request);
// `renamed` has the tables and columns of `before` in their order, and some of them have other names.
std::vector<Rename> renames_between(const Catalog& before, const Catalog& renamed);

}  // namespace coremodels::sql
