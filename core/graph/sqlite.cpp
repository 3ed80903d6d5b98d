#include "core/graph/sqlite.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include "core/text/error.hpp"
#include "core/text/number.hpp"

namespace coremodels {

Database::Database(std::string path, Place place) : path_(std::move(path)), connection_(nullptr, sqlite3_close_v2) {
  constexpr int kQueueMilliseconds = 120'000;
  // A reader opens for writing where it may, only so that it can roll back after a writer that was killed.
  const int flags =
      SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (place == Place::ExistingFile ? 0 : SQLITE_OPEN_CREATE);
  // SQLite gives `:memory:` and `file:` a meaning of their own.
  const std::string file = place == Place::Memory ? ":memory:" : path_.starts_with('/') ? path_ : "./" + path_;
  sqlite3* connection = nullptr;
  const int status = sqlite3_open_v2(file.c_str(), &connection, flags, nullptr);
  connection_.reset(connection);
  if (status != SQLITE_OK) fail();
  sqlite3_busy_timeout(connection, kQueueMilliseconds);
}

void Database::execute(const char* script) {
  if (sqlite3_exec(connection_.get(), script, nullptr, nullptr, nullptr) != SQLITE_OK) fail();
}

std::int64_t Database::number(const char* query) {
  Statement statement(*this, query);
  return statement.next_row() ? parse_integer(statement.text(0)).value_or(0) : 0;
}

void Database::fail() const {
  if (sqlite3_errcode(connection_.get()) == SQLITE_NOTADB) refuse("The file is not a coremodels graph.");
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
  const auto* bytes = reinterpret_cast<const char*>(sqlite3_column_text(statement_.get(), column));
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

}  // namespace coremodels
