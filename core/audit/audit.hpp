#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/audit/connector.hpp"
#include "core/graph/graph.hpp"

namespace coremodels {

struct Audit {
  std::size_t count(Severity severity) const;

  std::string vendor;
  std::string estate;
  std::vector<std::pair<std::string, std::string>> metrics;
  std::vector<Finding> findings;  // errors first
  std::string fingerprint;
  Ledger lossiness;
};

// Holds a fresh reading against what is governed, which may be nothing, and against the vendor's rules.
Audit audit(const Connector& connector, GovernedEstate governed, Reading fresh, bool allow_no_baseline);

}  // namespace coremodels
