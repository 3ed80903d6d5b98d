#include "core/graph/store.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>

#include "core/graph/folder_lock.hpp"
#include "core/graph/sqlite.hpp"
#include "core/graph/text_form.hpp"
#include "core/text/error.hpp"
#include "core/text/files.hpp"
#include "core/text/limits.hpp"
#include "core/text/output.hpp"

namespace coremodels {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kApplicationId = 0x434D444C;  // "CMDL"

constexpr const char* kRecords = R"sql(records (
  project TEXT NOT NULL, kind TEXT NOT NULL, estate TEXT NOT NULL, dataset TEXT NOT NULL, part TEXT NOT NULL,
  name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (project, kind, estate, dataset, part, name)) WITHOUT ROWID)sql";
constexpr std::array kKeyColumns{"project", "kind", "estate", "dataset", "part", "name"};

std::string matching(Store::Prefix prefix) {
  std::string condition = " FROM records WHERE 1";
  for (std::size_t at = 0; at < prefix.size(); ++at) condition.append(" AND ").append(kKeyColumns.at(at)) += " = ?";
  return condition;
}

// Only the columns that the prefix does not give.
std::string selecting(Store::Prefix prefix) {
  std::string query = "SELECT ";
  for (std::size_t at = prefix.size(); at < kKeyColumns.size(); ++at) query.append(kKeyColumns.at(at)) += ", ";
  return query + "value" + matching(prefix);
}

RowView row_at(const Statement& query, Store::Prefix prefix) {
  std::array<std::string_view, kKeyColumns.size() + 1> columns;
  std::ranges::copy(prefix, columns.begin());
  for (std::size_t at = prefix.size(); at < columns.size(); ++at)
    columns.at(at) = query.text(static_cast<int>(at - prefix.size()));
  const auto& [project, kind, estate, dataset, part, name, value] = columns;
  return {project, estate, dataset, kind, part, name, value};
}

// 0 for a file that is not there.
std::uintmax_t size_of(const std::string& path) {
  std::error_code fault;
  const std::uintmax_t size = fs::file_size(path, fault);
  return fault == std::errc::no_such_file_or_directory ? 0 : size;
}

}  // namespace

// A writer holds the text form, and a .db that is new, in a database in memory, and writes it whole.
struct Store::Session {
  Statement& prepared(const std::string& sql) {
    return statements.try_emplace(sql, *database, sql.c_str()).first->second;
  }

  std::optional<FolderLock> lock;  // of a writer, where the file is written whole
  std::optional<TextForm> text;    // of a reader, in place of the database's records
  std::optional<Database> database;
  std::map<std::string, Statement> statements;
  ReadBack read_back;
  std::optional<StagedFile> draft;
  bool had_passwords = false;
};

Store::Store(const std::string& path, Access access) : path_(path), session_(std::make_unique<Session>()) {
  const bool is_text = is_text_form(path);
  if (access == Access::Write && (is_text || size_of(path) == 0)) session_->lock.emplace(path);
  const bool is_new = size_of(path) == 0;  // asked again, because another writer may have come first
  if (is_new && access == Access::Read)
    refuse("The graph is an empty file. Restore it, or create it with `coremodels import`.");
  if (!is_new && !is_text) {
    session_->lock.reset();
    open_file(access);
    return;
  }
  session_->database.emplace(path, Database::Place::Memory);
  database().execute(fmt::format("BEGIN; PRAGMA application_id = {}; PRAGMA user_version = {}; CREATE TABLE {}",
                                 kApplicationId, kGraphVersion, kRecords));
  if (is_new) return;
  const TextForm& text = session_->text.emplace(peek_source(path));
  if (access == Access::Read) return;
  text.view({}, [this](const RowView& row) { insert(row); });
  session_->text.reset();
}

Store::~Store() = default;

void Store::open_file(Access access) {
  Database& file = session_->database.emplace(path_, Database::Place::ExistingFile);
  file.execute(access == Access::Write ? "BEGIN IMMEDIATE" : "BEGIN");
  if (file.number("PRAGMA application_id") != kApplicationId) refuse("The file is not a coremodels graph.");
  const std::int64_t version = file.number("PRAGMA user_version");
  if (version > kGraphVersion) refuse(newer_version_message(version));
  // SQLite refuses a file that lacks a page, but reads the lost end of one as zeros.
  if (size_of(path_) % static_cast<std::uintmax_t>(file.number("PRAGMA page_size")) != 0)
    refuse("The graph is cut short. Restore it, or download it again.");
  if (version < kGraphVersion) migrate_rows(access);
  if (access == Access::Read) file.execute("PRAGMA query_only = ON");
}

void Store::migrate_rows(Access access) {
  std::vector<std::pair<Row, Row>> changes;
  const std::string with_uris = selecting({}) + " AND instr(dataset || part || name || value, '://')";
  for (Statement query(database(), with_uris.c_str()); query.next_row();) {
    Row row = row_at(query, {}).copy();
    if (migrate(row)) changes.emplace_back(row_at(query, {}).copy(), std::move(row));
  }
  if (access == Access::Write) {
    database().execute(fmt::format("PRAGMA secure_delete = ON; PRAGMA user_version = {}", kGraphVersion));
  } else if (!changes.empty()) {
    // A reader changes no file, so a copy takes the table's name.
    database().execute(
        fmt::format("CREATE TEMP TABLE {}; INSERT INTO temp.records SELECT * FROM main.records", kRecords));
  }
  for (const auto& [was, now] : changes) {
    erase({was.project, was.kind, was.estate, was.dataset, was.part, was.name});
    insert(view_of(now));
  }
  session_->had_passwords = !changes.empty();
}

void Store::view(Prefix prefix, const VisitRow& visit) {
  if (session_->text) return session_->text->view(prefix, visit);
  Statement& query = session_->prepared(selecting(prefix) + " ORDER BY project, kind, estate, dataset, part, name");
  for (query.start(prefix); query.next_row();) visit(row_at(query, prefix));
}

void Store::scan(Prefix prefix, const std::function<void(Row)>& visit) {
  view(prefix, [&](const RowView& row) { visit(row.copy()); });
}

std::vector<Row> Store::find(Prefix prefix) {
  std::vector<Row> rows;
  scan(prefix, [&](Row row) { rows.push_back(std::move(row)); });
  return rows;
}

void Store::put(const Row& row) {
  session_->read_back.check(row);
  insert(view_of(row));
}

void Store::insert(const RowView& row) {
  static const std::string sql = "INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?, ?)";
  session_->prepared(sql).run({row.project, row.kind, row.estate, row.dataset, row.part, row.name, row.value});
}

void Store::erase(Prefix prefix) { session_->prepared("DELETE" + matching(prefix)).run(prefix); }

void Store::prepare() {
  if (!session_->lock) return database().flush();
  if (session_->draft) return;
  if (!is_text_form(path_)) {
    database().execute("COMMIT");
    database().serialise([&](std::string_view bytes) { session_->draft.emplace(path_, bytes); });
    return;
  }
  const std::string text = text_form_of(find({}));
  if (text.size() > kMaxInputBytes)
    refuse(fmt::format("The graph would be over the limit of {} MB for a .jsonl. Use a .db.", kMaxInputBytes >> 20U));
  session_->draft.emplace(path_, text);
}

void Store::commit() {
  prepare();
  if (session_->draft) return session_->draft->publish();
  database().execute("COMMIT");
  try {
    // Old bytes stay in the unused parts of pages.
    if (session_->had_passwords) database().execute("VACUUM");
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the write is done, and must not be told as failed
  }
}

Database& Store::database() { return *session_->database; }

void Store::refuse(const std::string& cause) const { throw InputError::in_file(path_, cause); }

bool is_graph_file(const std::string& path) {
  constexpr std::size_t kApplicationIdAt = 68;
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return false;
  std::string head(kApplicationIdAt + 4, '\0');
  std::ifstream(path, std::ios::binary).read(head.data(), static_cast<std::streamsize>(head.size()));
  return head.find(R"({"coremodels":"graph")") <= 3 || (head.starts_with("SQLite") && head.ends_with("CMDL"));
}

}  // namespace coremodels
