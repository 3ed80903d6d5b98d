#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/graph/sqlite.hpp"
#include "core/graph/text_form.hpp"

namespace coremodels {

// The rows of a graph file, in either of its forms, for the length of one transaction: a reader sees one whole graph,
// and a writer's changes appear all at once at `commit`, or never. A foreign or newer file is refused untouched.
class Store {
 public:
  enum class Access : std::uint8_t { Read, Write };
  // The first parts of a key, in this order: project, kind, estate, dataset, part, name.
  using Prefix = Statement::Arguments;

  Store(const std::string& path, Access access);

  // In the order of their keys. `visit` must not use the store.
  void scan(Prefix prefix, const std::function<void(Row)>& visit);
  std::vector<Row> find(Prefix prefix);
  void put(const Row& row);
  void erase(Prefix prefix);
  void commit();
  const std::string& path() const { return path_; }
  Database& database() { return database_; }  // for tables beside the records, in the same transaction
  [[noreturn]] void refuse(const std::string& cause) const { database_.refuse(cause); }

 private:
  void check_header(Access access);
  Statement& prepared(const std::string& sql);

  std::string path_;
  std::optional<FolderLock> lock_;  // for a writer of the text form, which SQLite does not guard
  Database database_;
  std::map<std::string, Statement> statements_;
  bool is_blank_ = false;  // an empty file, as a first import that was killed leaves it
};

}  // namespace coremodels
