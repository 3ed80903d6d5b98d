#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/graph/stored_estate.hpp"
#include "core/model/walk.hpp"

namespace coremodels {

// One node that a walk along lineage and sameAs came to.
struct Reached {
  static constexpr std::size_t kStart = SIZE_MAX;

  std::string estate;
  std::string subject;
  std::size_t from = kStart;  // the index of the one before it
  std::size_t distance = 1;
  bool is_same = false;  // reached by sameAs, and not by lineage
};

struct Reach {
  std::vector<Reached> nodes;  // nearest first
  bool is_cut = false;         // there are more than were asked for
};

// The relations of a project, across its estates.
class Network {
 public:
  enum class Direction : std::uint8_t { Downstream, Upstream };

  void add(const std::string& estate, const std::vector<Edge>& lineage, const std::vector<Link>& links);
  bool knows(const std::string& estate, const std::string& subject) const { return nodes_.contains({estate, subject}); }
  // From a dataset, or from one of its fields: then a linked dataset's own field comes just before that dataset.
  Reach walk(const std::string& estate, const std::string& dataset, const std::string& field, Direction direction,
             std::size_t most) const;

 private:
  using Key = std::pair<std::string, std::string>;
  struct Twin {
    Key key;
    std::map<std::string, std::string> fields;
  };
  struct Neighbours {
    std::vector<std::string> upstream;
    std::vector<std::string> downstream;
    std::vector<Twin> twins;
  };

  std::map<Key, Neighbours> nodes_;
};

}  // namespace coremodels
