#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/graph/sqlite.hpp"
#include "core/model/estate.hpp"

namespace coremodels {

// What the graph knows of an estate without loading it.
struct EstateRecord {
  std::string id;  // empty until it is stored
  std::string vendor;
  std::string name;
  std::string imported_at;
  std::string fingerprint;
  Value counts;  // of the last import that added something
  Value facts;
  std::int64_t datasets = 0;
};

struct GovernedEstate {
  EstateRecord record;
  Estate estate;
  std::vector<std::string> type_ids;  // of the types that are stored, which come first
};

// The graph file, for the length of one transaction: a reader sees one whole graph, and a writer's changes appear
// all at once at `commit`, or never. A foreign or newer file is refused untouched.
class Graph {
 public:
  enum class Access : std::uint8_t { Read, Write };
  static constexpr const char* kDefaultProject = "default";

  Graph(const std::string& path, Access access);

  // By name or id.
  std::optional<std::string> find_project(const std::string& wanted);
  std::string create_project(const std::string& name);
  std::vector<EstateRecord> estates_of(const std::string& project);
  GovernedEstate load(EstateRecord record);
  // Stores the record, and the nodes and edges that are not stored yet. It changes no stored node.
  void add(const std::string& project, GovernedEstate& governed);
  void commit();

 private:
  void load_nodes(GovernedEstate& governed);

  Database database_;
  bool is_blank_ = false;  // an empty file, as a first import that was killed leaves it
};

}  // namespace coremodels
