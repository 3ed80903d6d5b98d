#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/graph/row.hpp"

namespace coremodels {

class Database;

// The rows of a graph file, in either of its forms, for the length of one transaction: a reader sees one whole graph,
// and a writer's changes appear all at once at `commit`, or never. A file that is foreign, newer or not whole is
// refused untouched. An older one is read as today's version, and becomes that at a commit.
class Store {
 public:
  enum class Access : std::uint8_t { Read, Write };
  // The first parts of a key, in this order: project, kind, estate, dataset, part, name.
  using Prefix = std::initializer_list<std::string_view>;

  Store(const std::string& path, Access access);
  ~Store();
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;

  // In the order of their keys. `visit` must not use the store.
  void view(Prefix prefix, const VisitRow& visit);
  void scan(Prefix prefix, const std::function<void(Row)>& visit);
  std::vector<Row> find(Prefix prefix);
  void put(const Row& row);
  void erase(Prefix prefix);
  // Writes the changes to the disk, where nobody sees them yet, so that little is left that can fail.
  void prepare();
  void commit();

  const std::string& path() const { return path_; }
  Database& database();  // for tables beside the records, in the same transaction
  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  struct Session;

  void open_file(Access access);
  void migrate_rows(Access access);
  void insert(const RowView& row);

  std::string path_;
  std::unique_ptr<Session> session_;
};

// Whether the file starts as a graph of either form does.
bool is_graph_file(const std::string& path);

}  // namespace coremodels
