#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "formats/sql/write/layout.hpp"

namespace coremodels::sql {

// Turns the pieces of native facts back into SQL, and keeps the sequences that they need.
class Pieces {
 public:
  explicit Pieces(Layout& layout) : layout_(layout) {}

  // None if it names a column that the table does not have, unless it is about `subject`, which was renamed.
  std::optional<std::string> text(const Value& pieces, const Table& table, const Column* subject = nullptr);
  // A new sequence of Postgres for the column, as its default.
  std::string counter_for(const Table& table, const Column& column);

  std::vector<std::string> creations;   // to be run before the tables
  std::vector<std::string> ownerships;  // and after them
  std::set<std::string> scopes;         // that hold a sequence

 private:
  std::string sequence(const std::string& name, const std::string& options, const Table& table, const Column* owner);

  Layout& layout_;
  std::set<std::string> created_;
};

// " text", or nothing for no text.
inline std::string spaced(const std::string& text) { return text.empty() ? text : " " + text; }

}  // namespace coremodels::sql
