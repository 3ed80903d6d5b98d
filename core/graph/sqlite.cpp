#include "core/graph/sqlite.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include "core/text/error.hpp"
#include "core/text/number.hpp"

namespace coremodels {

Database::Database(std::string path, Place place) : path_(std::move(path)), connection_(nullptr, sqlite3_close_v2) {
  constexpr int kQueueMilliseconds = 120'000;
  // A reader opens for writing where it may, only so that it can roll back after a writer that was killed.
  const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
  // SQLite gives `:memory:` and `file:` a meaning of their own.
  const std::string file = place == Place::Memory ? ":memory:" : path_.starts_with('/') ? path_ : "./" + path_;
  sqlite3* connection = nullptr;
  const int status = sqlite3_open_v2(file.c_str(), &connection, flags, nullptr);
  connection_.reset(connection);
  if (status != SQLITE_OK) fail();
  sqlite3_busy_timeout(connection, kQueueMilliseconds);
  execute("PRAGMA temp_store = MEMORY");  // a checkout may be read-only, and have no folder for temporary files
}

void Database::execute(const std::string& script) {
  if (sqlite3_exec(connection_.get(), script.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) fail();
}

void Database::flush() {
  if (const int status = sqlite3_db_cacheflush(connection_.get()); status != SQLITE_OK)
    refuse(fmt::format("Cannot use the graph: {}.", sqlite3_errstr(status)));
}

void Database::serialise(const std::function<void(std::string_view)>& take) {
  sqlite3_int64 size = 0;
  const std::unique_ptr<unsigned char, void (*)(void*)> bytes(sqlite3_serialize(connection_.get(), "main", &size, 0),
                                                              sqlite3_free);
  if (!bytes) throw std::bad_alloc();
  take({reinterpret_cast<const char*>(bytes.get()), static_cast<std::size_t>(size)});
}

std::int64_t Database::number(const char* query) {
  Statement statement(*this, query);
  return statement.next_row() ? parse_integer(statement.text(0)).value_or(0) : 0;
}

void Database::fail() const {
  if (sqlite3_errcode(connection_.get()) == SQLITE_NOTADB) refuse("The file is not a coremodels graph.");
  if (sqlite3_errcode(connection_.get()) == SQLITE_CORRUPT)
    refuse("The graph is cut short or damaged. Restore it, or download it again.");
  refuse(fmt::format("Cannot use the graph: {}.", sqlite3_errmsg(connection_.get())));
}

void Database::refuse(const std::string& cause) const { throw InputError::in_file(path_, cause); }

Statement::Statement(Database& database, const char* sql, Arguments arguments)
    : database_(database), statement_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(database.connection_.get(), sql, -1, &statement, nullptr) != SQLITE_OK) database.fail();
  statement_.reset(statement);
  start(arguments);
}

void Statement::start(Arguments arguments) {
  sqlite3_reset(statement_.get());
  int index = 0;
  for (const std::string_view text : arguments) {
    const char* bytes = text.empty() ? "" : text.data();
    // NOLINTNEXTLINE(performance-no-int-to-ptr): SQLITE_TRANSIENT is such a cast
    if (sqlite3_bind_text64(statement_.get(), ++index, bytes, text.size(), SQLITE_TRANSIENT, SQLITE_UTF8) !=
        SQLITE_OK) {
      database_.fail();
    }
  }
}

void Statement::run(Arguments arguments) {
  start(arguments);
  next_row();
}

bool Statement::next_row() {
  const int status = sqlite3_step(statement_.get());
  if (status != SQLITE_ROW && status != SQLITE_DONE) database_.fail();
  return status == SQLITE_ROW;
}

std::string_view Statement::text(int column) const {
  // As a blob, which SQLite does not copy to give it a final zero.
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  return {bytes != nullptr ? bytes : "", static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

}  // namespace coremodels
