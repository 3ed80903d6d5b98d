#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/audit/connector.hpp"
#include "core/graph/graph.hpp"

namespace coremodels {

struct GraphChoice {
  std::string path = "coremodels.db";
  bool is_named = false;  // then it has to exist for a reader: a typo must not look like a graph with nothing in it
  std::string project = Graph::kDefaultProject;
};

// `VENDOR` or `VENDOR:NAME`.
struct EstateName {
  explicit EstateName(const std::string& text);

  const Connector& connector;
  std::string name;  // empty: the vendor's only estate, or its default name
};

// One project of the graph, for the length of one operation. Reading creates and changes nothing.
class Project {
 public:
  Project(const GraphChoice& choice, Graph::Access access);

  const std::vector<EstateRecord>& estates() const { return estates_; }
  // An estate that was never imported has no id, and nothing in it.
  EstateRecord find(const EstateName& wanted, const std::string& own_name = "") const;
  GovernedEstate load(const EstateName& wanted, const std::string& own_name = "");
  void save(GovernedEstate& governed);

 private:
  std::optional<Graph> graph_;
  std::optional<std::string> id_;
  std::vector<EstateRecord> estates_;
};

}  // namespace coremodels
