#include "connectors/snowflake/account.hpp"

#include <fmt/core.h>

#include <array>

#include "connectors/snowflake/snowflake.hpp"
#include "core/text/strings.hpp"

namespace coremodels::snowflake {
namespace {

enum Cell : std::uint8_t { Database, SchemaName, Name, Kind, Owner, Transient, Comment };
constexpr auto kHeadings = std::to_array<std::string_view>(
    {"TABLE_CATALOG", "TABLE_SCHEMA", "TABLE_NAME", "TABLE_TYPE", "TABLE_OWNER", "IS_TRANSIENT", "COMMENT"});
constexpr Query kQuery{evidence::kTables, kHeadings, Kind};

void read_tables(Account& account) {
  read_rows(kQuery, account.artifacts, [&](const Row& row) {
    const std::string subject = subject_at(row, Database);
    Type* table = account.find_table(subject);
    if (table == nullptr) return account.note_unlisted(row, subject);
    if (is_told(*table, evidence::kTables)) return;
    mark_told(*table, evidence::kTables);
    if (!trim(row[Comment]).empty()) table->facts.emplace_back(Feature::Description, row[Comment], row.where);
    if (!row[Owner].empty()) table->facts.emplace_back(Feature::Owner, row[Owner], row.where);
    if (!row[Kind].empty()) edit_metadata(*table).add("table_type", upper_case(trim(row[Kind])));
    if (row.flag(Transient) == true) edit_metadata(*table).add("is_transient", true);
  });
}

}  // namespace

Type* Account::find_table(const std::string& subject) {
  const auto found = tables.find(subject);
  return found != tables.end() ? &reading.estate.schema.types[found->second] : nullptr;
}

void Account::note_unlisted(const Row& row, const std::string& subject) {
  if (!noted.emplace(row.query.artifact, subject).second) return;
  reading.lossiness.push_back({Cause::InputIgnored, subject,
                               fmt::format("'{}' names a table that 'columns' does not list.", row.query.artifact),
                               row.where.position()});
}

Reading read_account(const std::vector<Artifact>& artifacts) {
  Account account{artifacts};
  read_columns(account);
  read_tables(account);
  read_primary_keys(account);
  read_foreign_keys(account);
  read_dependencies(account);
  std::size_t columns = 0;
  for (const Type& table : account.reading.estate.schema.types) columns += table.elements.size();
  account.reading.facts.add("tables", std::to_string(account.tables.size()));
  account.reading.facts.add("columns", std::to_string(columns));
  return std::move(account.reading);
}

}  // namespace coremodels::snowflake
