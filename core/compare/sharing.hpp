#pragma once

#include <map>
#include <memory>
#include <vector>

#include "core/compare/change.hpp"

namespace coremodels::comparison {

// Each pair of types is compared once. This keeps the places at which it was met, to say whom a change to it reaches.
class Sharing {
 public:
  using Node = std::size_t;

  Node add_dataset(const std::string& subject);
  Node add_type(const Use& first_met_at);
  // `node` was met at `at`, while `within` was compared.
  void add_use(Node node, Node within, const Use& at, Effect reached);

  Uses uses_of(Node node, const Use& change);
  // For each node, the directions in which it is reached from the roots.
  std::vector<Effect> reach_from(const std::vector<Node>& roots);
  // Those of the same roots from which one of the nodes is reached in this direction.
  Uses roots_above(std::vector<Node> nodes, Effect direction);

 private:
  struct Site {
    Node within;
    std::string path;
    Effect reached;
  };
  struct Places {
    std::shared_ptr<const std::vector<Use>> list;
    bool is_cut = false;
  };
  struct Entry {
    Use first;
    bool is_dataset = false;
    bool is_root = false;
    std::vector<Site> sites{};
    Places places{};
  };

  const Places& places_of(Node node, int depth);

  std::vector<Entry> entries_;
  std::map<std::string, Node> datasets_;
  std::map<std::pair<std::vector<Node>, bool>, Uses> roots_above_;
};

}  // namespace coremodels::comparison
