#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/audit/connector.hpp"
#include "core/compare/change.hpp"

// Unknown is neither empty nor fine: what one side's artifacts could not tell is taken from the other.
namespace coremodels {

// Gives `fresh` what is governed and its artifacts say nothing of. Returns those datasets' subjects by the artifact
// that would have told.
using Unchecked = std::map<std::string, std::set<std::string>>;
Unchecked assume_unchanged(const Connector& connector, const Estate& governed, Estate& fresh);

struct Learnt {
  std::size_t datasets = 0;
  std::vector<Change> fields;  // each a FieldAdded
};

// Gives the governed datasets what `fresh` tells and the artifacts of their import could not have.
Learnt learn(const Connector& connector, Estate& governed, const Estate& fresh);

}  // namespace coremodels
