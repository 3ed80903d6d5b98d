#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/graph/network.hpp"
#include "core/model/schema.hpp"

namespace coremodels::mermaid {

// Subjects and what they reach, drawn once each however many walks come to them.
class Flowchart {
 public:
  explicit Flowchart(std::size_t most_nodes) : most_nodes_(most_nodes) {}

  using Subject = std::pair<std::string, std::string>;  // with its estate first

  // False if there is no room for it.
  bool add_arrow(const Subject& from, const Subject& to, Step step);
  void add(const std::string& estate, const std::string& start, const Reach& reach, Network::Direction direction);
  bool is_cut() const { return is_cut_; }
  bool is_empty() const { return arrows_.empty(); }
  std::string text() const;

 private:
  std::optional<std::size_t> node(const std::string& estate, const std::string& subject);

  std::size_t most_nodes_;
  bool is_cut_ = false;
  std::map<Subject, std::size_t> numbers_;
  std::string nodes_;
  std::set<std::string> arrows_;
};

std::string entity_diagram(const Schema& schema);

}  // namespace coremodels::mermaid
