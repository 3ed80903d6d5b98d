#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/graph/stored_estate.hpp"

namespace coremodels {

enum class Step : std::uint8_t { Dataset, Value, Filter, SameAs };
std::string_view name_of(Step step);

// One node that a walk along lineage and sameAs came to.
struct Reached {
  static constexpr std::size_t kStart = SIZE_MAX;

  std::string estate;
  std::string subject;
  std::size_t from = kStart;  // the index of the one before it
  std::size_t distance = 1;
  Step step = Step::Dataset;
  bool only_holds = false;  // a dataset of which no more than some fields were reached; it follows the first
};

struct Reach {
  std::vector<Reached> nodes;  // nearest first
  std::set<std::string> owners;
  bool is_cut = false;  // there are more than were asked for
};

// The relations of a project, across its estates.
class Network {
 public:
  enum class Direction : std::uint8_t { Downstream, Upstream };

  // Each edge takes the place of the one with the same ends, if there is one.
  void add(const std::string& estate, const std::vector<Edge>& lineage);
  void add(const std::string& estate, const std::vector<Link>& links);
  // A subject keeps the owner that it has. Finding them takes each field, so it waits until a walk reaches the estate.
  void add_owners(const std::string& estate, std::function<Owners()> find);
  bool knows(const std::string& estate, const std::string& subject) const { return nodes_.contains({estate, subject}); }
  // From a dataset, or from one of its fields. A field leads to fields where an edge is traced, and else to datasets.
  Reach walk(const std::string& estate, const std::string& dataset, const std::string& field, Direction direction,
             std::size_t most) const;

 private:
  class Walker;
  using Key = std::pair<std::string, std::string>;
  struct Twin {
    Key key;
    std::map<std::string, std::string> fields;
  };
  struct Neighbours {
    std::map<std::string, Edge> upstream;  // by their far ends
    std::map<std::string, Edge> downstream;
    std::vector<Twin> twins;
  };

  const std::string* owner_of(const Key& key) const;

  std::map<Key, Neighbours> nodes_;
  mutable std::map<Key, std::string> owners_;
  mutable std::map<std::string, std::vector<std::function<Owners()>>> unsought_owners_;  // by estate
};

// Whether two fields are one, or one holds the other, in any letter case.
bool overlaps(std::string_view field, std::string_view other);

}  // namespace coremodels
