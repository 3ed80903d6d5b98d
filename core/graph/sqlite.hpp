#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace coremodels {

// Every failure is an InputError that names the file.
class Database {
 public:
  enum class Place : std::uint8_t { ExistingFile, Memory };

  // Errors name `path`, wherever the database is.
  Database(std::string path, Place place);

  void execute(const std::string& script);
  // Writes the open transaction's pages, so that a full disk shows before the commit.
  void flush();
  // Gives the bytes of a file that holds the database.
  void serialise(const std::function<void(std::string_view)>& take);
  std::int64_t number(const char* query);
  [[noreturn]] void fail() const;
  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  friend class Statement;
  std::string path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;  // closing rolls back what is not committed
};

class Statement {
 public:
  using Arguments = std::initializer_list<std::string_view>;

  Statement(Database& database, const char* sql, Arguments arguments = {});

  void start(Arguments arguments);
  void run(Arguments arguments);
  bool next_row();
  std::string_view text(int column) const;

 private:
  Database& database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
};

}  // namespace coremodels
