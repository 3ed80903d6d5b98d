#pragma once

#include <string>

#include "core/compare/change.hpp"
#include "formats/sql/read/cursor.hpp"

namespace coremodels::sql {

// Which characters a column holds, and which of them are equal. Each name is in lower case, and empty if not stated.
struct Collation {
  // Whether a clause that states one of them comes next; it is then read.
  bool read(Cursor& cursor);
  // With what it leaves open filled in: from its own other half, or else from the table's, the database's or the
  // server's.
  Collation within(Collation outer) const;

  std::string characters{};
  std::string name{};
  Span where{};
  bool is_stated = false;  // the name, by the script
};

Effect effect_of_character_sets(const std::string& before, const std::string& after);
// On the rows that a unique key takes.
Effect effect_of_collations(const std::string& before, const std::string& after);

}  // namespace coremodels::sql
