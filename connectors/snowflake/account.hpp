#pragma once

#include <string>
#include <unordered_map>

#include "connectors/snowflake/rows.hpp"

namespace coremodels::snowflake {

// An estate while its artifacts are read. `columns` says which tables there are, and the others add to those.
struct Account {
  Type* find_table(const std::string& subject);
  // Records that the row is about something that `columns` does not list; once a subject and artifact.
  void note_unlisted(const Row& row, const std::string& subject);

  const std::vector<Artifact>& artifacts;
  Reading reading{};
  std::unordered_map<std::string, TypeId> tables{};
  std::set<std::pair<std::string_view, std::string>> noted{};
};

void read_columns(Account& account);
void read_primary_keys(Account& account);
void read_foreign_keys(Account& account);
void read_dependencies(Account& account);

Reading read_account(const std::vector<Artifact>& artifacts);

}  // namespace coremodels::snowflake
