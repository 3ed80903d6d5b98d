#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "connectors/dbt/project.hpp"

namespace coremodels::dbt {

// What one test or constraint says of a dataset.
struct Check {
  enum class Kind : std::uint8_t { NotNull, AcceptedValues, Unique, PrimaryKey, ForeignKey, Other };

  Kind kind;
  std::vector<std::string> columns;  // as written, with their quotes
  // AcceptedValues: the list. ForeignKey: the columns referred to. Other: its arguments.
  Value detail;
  Span where;
  std::string name{};  // Other: its own. ForeignKey: the id of the dataset referred to
};

using ChecksByDataset = std::unordered_map<const Resource*, std::vector<Check>>;
// A test that says nothing sure of all the rows of a known dataset is noted in the ledger.
ChecksByDataset read_checks(const Project& project, Ledger& ledger);

}  // namespace coremodels::dbt
