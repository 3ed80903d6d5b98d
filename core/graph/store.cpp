#include "core/graph/store.hpp"

#include <fmt/core.h>

#include <array>

#include "core/text/files.hpp"

namespace coremodels {
namespace {

constexpr std::int64_t kApplicationId = 0x434D444C;  // "CMDL"

constexpr const char* kTables = R"sql(
CREATE TABLE records (
  project TEXT NOT NULL, kind TEXT NOT NULL, estate TEXT NOT NULL, dataset TEXT NOT NULL, part TEXT NOT NULL,
  name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (project, kind, estate, dataset, part, name)) WITHOUT ROWID;
)sql";

std::string matching(Store::Prefix prefix) {
  constexpr std::array kColumns{"project", "kind", "estate", "dataset", "part", "name"};
  std::string condition = " FROM records WHERE 1";
  for (std::size_t at = 0; at < prefix.size(); ++at) condition += fmt::format(" AND {} = ?", kColumns.at(at));
  return condition;
}

Database::Place place_of(const std::string& path, Store::Access access) {
  if (is_text_form(path)) return Database::Place::Memory;
  return access == Store::Access::Write ? Database::Place::NewOrExistingFile : Database::Place::ExistingFile;
}

}  // namespace

Store::Store(const std::string& path, Access access) : path_(path), database_(path, place_of(path, access)) {
  if (!is_text_form(path)) {
    database_.execute(access == Access::Write ? "BEGIN IMMEDIATE" : "PRAGMA query_only = ON; BEGIN");
    check_header(access);
    return;
  }
  if (access == Access::Write) lock_.emplace(path);
  database_.execute("BEGIN");
  database_.execute(kTables);
  if (const std::optional<std::string> bytes = read_bytes_if_present(path))
    read_text_form(*source_from_bytes(path, *bytes), [this](const Row& row) { put(row); });
}

void Store::check_header(Access access) {
  const std::int64_t application = database_.number("PRAGMA application_id");
  const std::int64_t version = database_.number("PRAGMA user_version");
  is_blank_ = application == 0 && version == 0 && database_.number("SELECT count(*) FROM sqlite_schema") == 0;
  if (!is_blank_ && application != kApplicationId) refuse("The file is not a coremodels graph.");
  if (version > kGraphVersion) refuse(newer_version_message(version));
  if (!is_blank_ || access == Access::Read) return;
  database_.execute(
      fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {};{}", kApplicationId, kGraphVersion, kTables)
          .c_str());
  is_blank_ = false;
}

Statement& Store::prepared(const std::string& sql) {
  return statements_.try_emplace(sql, database_, sql.c_str()).first->second;
}

void Store::scan(Prefix prefix, const std::function<void(Row)>& visit) {
  if (is_blank_) return;
  Statement& query = prepared("SELECT project, estate, dataset, kind, part, name, value" + matching(prefix) +
                              " ORDER BY project, kind, estate, dataset, part, name");
  const auto text = [&](int column) { return std::string(query.text(column)); };
  for (query.start(prefix); query.next_row();) visit({text(0), text(1), text(2), text(3), text(4), text(5), text(6)});
}

std::vector<Row> Store::find(Prefix prefix) {
  std::vector<Row> rows;
  scan(prefix, [&](Row row) { rows.push_back(std::move(row)); });
  return rows;
}

void Store::put(const Row& row) {
  static const std::string sql = "INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?, ?)";
  prepared(sql).run({row.project, row.kind, row.estate, row.dataset, row.part, row.name, row.value});
}

void Store::erase(Prefix prefix) { prepared("DELETE" + matching(prefix)).run(prefix); }

void Store::commit() {
  if (is_text_form(path_)) return write_atomically(path_, text_form_of(find({})));
  database_.execute("COMMIT");
}

}  // namespace coremodels
