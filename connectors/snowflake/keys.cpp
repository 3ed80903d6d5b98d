#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "connectors/snowflake/account.hpp"
#include "connectors/snowflake/snowflake.hpp"
#include "core/model/facts/keys.hpp"

namespace coremodels::snowflake {
namespace {

enum PrimaryCell : std::uint8_t { Table = 0, Column = 3, Sequence = 4 };
constexpr auto kPrimaryHeadings =
    std::to_array<std::string_view>({"DATABASE_NAME", "SCHEMA_NAME", "TABLE_NAME", "COLUMN_NAME", "KEY_SEQUENCE"});
constexpr Query kPrimaryKeys{evidence::kPrimaryKeys, kPrimaryHeadings, Sequence};

enum ForeignCell : std::uint8_t { Target = 4, TargetColumn = 7, ForeignSequence = 8, KeyName = 9 };
constexpr auto kForeignHeadings = std::to_array<std::string_view>(
    {"FK_DATABASE_NAME", "FK_SCHEMA_NAME", "FK_TABLE_NAME", "FK_COLUMN_NAME", "PK_DATABASE_NAME", "PK_SCHEMA_NAME",
     "PK_TABLE_NAME", "PK_COLUMN_NAME", "KEY_SEQUENCE", "FK_NAME"});
constexpr Query kForeignKeys{evidence::kForeignKeys, kForeignHeadings, ForeignSequence};

constexpr std::size_t kMostShown = 10'000;

struct Part {
  int sequence;
  std::string column;
  std::string target_column{};
  Span where;
};

// In the key's order, each once however the pages overlap.
std::vector<Part> in_order(std::vector<Part> parts) {
  std::stable_sort(parts.begin(), parts.end(), [](const Part& a, const Part& b) { return a.sequence < b.sequence; });
  std::set<std::tuple<int, std::string, std::string>> seen;
  std::erase_if(parts,
                [&](const Part& part) { return !seen.emplace(part.sequence, part.column, part.target_column).second; });
  return parts;
}

// SHOW may stop in the middle of a key, so the last table of a full file counts only if another file has all of it.
class Pages {
 public:
  void add(const Row& row, const std::string& subject) {
    if (files_.empty() || files_.back().source != row.where.source) files_.push_back({row.where.source});
    if (files_.back().tables.empty() || files_.back().tables.back() != subject) files_.back().tables.push_back(subject);
  }

  std::set<std::string> cut_tables(const Account& account, const Query& query,
                                   const std::vector<std::size_t>& rows_by_file) const {
    std::set<const Source*> full;
    std::size_t at = 0;
    for (const Artifact& artifact : account.artifacts) {
      if (artifact.name == query.artifact && rows_by_file.at(at++) == kMostShown) full.insert(artifact.source);
    }
    std::set<std::string> cut;
    for (const File& file : files_) {
      if (full.contains(file.source)) cut.insert(file.tables.back());
    }
    for (const File& file : files_) {
      for (const std::string& table : file.tables) {
        if (!full.contains(file.source) || table != file.tables.back()) cut.erase(table);
      }
    }
    return cut;
  }

 private:
  struct File {
    const Source* source;
    std::vector<std::string> tables{};
  };

  std::vector<File> files_;
};

// A table that the artifact does not name has no such key, unless SHOW stopped at its limit before it.
void mark_tables_without_keys(Account& account, const Query& query, const std::vector<std::size_t>& rows_by_file) {
  if (rows_by_file.empty()) return;
  const bool may_be_cut = std::find(rows_by_file.begin(), rows_by_file.end(), kMostShown) != rows_by_file.end();
  std::size_t unknown = 0;
  for (Type& table : account.reading.estate.schema.types) {
    if (!may_be_cut) mark_told(table, query.artifact);
    unknown += is_told(table, query.artifact) ? 0U : 1U;
  }
  if (unknown == 0) return;
  account.reading.lossiness.push_back(
      {Cause::InputIgnored, std::string(query.artifact),
       fmt::format("A file has exactly 10,000 rows, where SHOW stops, so the keys of the {} table(s) that it does not "
                   "name, or names last, are unknown. Export them schema by schema.",
                   unknown)});
}

}  // namespace

void read_primary_keys(Account& account) {
  std::map<std::string, std::vector<Part>> keys;
  Pages pages;
  const std::vector<std::size_t> counts = read_rows(kPrimaryKeys, account.artifacts, [&](const Row& row) {
    const std::string subject = subject_at(row, Table);
    pages.add(row, subject);
    if (account.find_table(subject) == nullptr) return account.note_unlisted(row, subject);
    keys[subject].push_back({row.number(Sequence).value_or(0), row[Column], "", row.where});
  });
  for (const std::string& subject : pages.cut_tables(account, kPrimaryKeys, counts)) keys.erase(subject);
  for (const auto& [subject, parts] : keys) {
    Type& table = *account.find_table(subject);
    Value columns;
    for (const Part& part : in_order(parts)) columns.push(part.column);
    table.facts.emplace_back(Feature::PrimaryKey, std::move(columns), parts.front().where);
    mark_told(table, evidence::kPrimaryKeys);
  }
  mark_tables_without_keys(account, kPrimaryKeys, counts);
}

void read_foreign_keys(Account& account) {
  std::map<std::array<std::string, 3>, std::vector<Part>> groups;  // by table, target and name
  Pages pages;
  const std::vector<std::size_t> counts = read_rows(kForeignKeys, account.artifacts, [&](const Row& row) {
    const std::string subject = subject_at(row, Table);
    pages.add(row, subject);
    if (account.find_table(subject) == nullptr) return account.note_unlisted(row, subject);
    groups[{subject, subject_at(row, Target), row[KeyName]}].push_back(
        {row.number(ForeignSequence).value_or(0), row[Column], row[TargetColumn], row.where});
  });
  const std::set<std::string> cut = pages.cut_tables(account, kForeignKeys, counts);
  for (const auto& [names, parts] : groups) {
    if (cut.contains(names[0])) continue;
    // With no FK_NAME, a group may be several keys: each names a column of the target once.
    Facts keys;
    std::unordered_map<std::string, std::size_t> uses;
    for (const Part& part : in_order(parts)) {
      const std::size_t key = uses[part.target_column]++;
      if (key == keys.size())
        ForeignKey(keys.emplace_back(Feature::ForeignKey, Value(), part.where)).refer_to(names[1]);
      ForeignKey(keys[key]).edit_from().push(part.column);
      ForeignKey(keys[key]).edit_to().push(part.target_column);
    }
    Type& table = *account.find_table(names[0]);
    append(table.facts, std::move(keys));
    mark_told(table, evidence::kForeignKeys);
  }
  mark_tables_without_keys(account, kForeignKeys, counts);
}

}  // namespace coremodels::snowflake
