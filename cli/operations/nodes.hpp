#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "cli/operations/project.hpp"
#include "core/model/subjects.hpp"

namespace coremodels {

// The datasets and fields of a project's chosen spaces, across its estates.
class Nodes {
 public:
  struct Found {
    GovernedEstate* governed;
    Dataset dataset;
    std::string subject;
    Element* element;  // null for a dataset
    Facts* facts;
  };

  // `estate` narrows them to one, if it is not empty.
  Nodes(Project& project, const std::string& estate);

  std::deque<GovernedEstate>& estates() { return estates_; }
  void for_each(const std::function<void(const Found&)>& visit);
  // By subject or id; failing that, by a dataset's short name or in another letter case. It has to be the only one.
  Found find(std::string wanted);
  std::string id_of(const Found& node) const;

 private:
  std::string project_;
  std::deque<GovernedEstate> estates_;
};

// "int64", "record": what a node is, in a word or two.
std::string type_of(const Nodes::Found& node);
Value to_json(const Nodes::Found& node, const Nodes& nodes);

}  // namespace coremodels
