#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/audit/connector.hpp"
#include "core/graph/stored_estate.hpp"

namespace coremodels {

struct Waived {
  Finding finding;
  std::string reason;
  std::string until;
};

// The verdict on one estate, or on two versions of a schema.
struct Audit {
  std::size_t count(Severity severity) const;
  void sort();  // errors first

  std::string vendor;
  std::string estate;
  std::vector<std::pair<std::string, std::string>> metrics{};
  std::string fingerprint{};
  Ledger lossiness{};
  std::vector<Finding> findings{};
  std::vector<Waived> waived{};
  std::vector<std::string> fetch_problems{};
  std::string file{};  // where a finding points that has no place of its own, such as a removed dataset
};

struct AuditOptions {
  bool allow_no_baseline = false;
  Compatibility mode = Compatibility::Unnamed;
};

// Coverage and drift, as the vendor's data is judged.
std::vector<Finding> drift_between(const Connector& connector, Estate governed, Estate fresh, Compatibility mode);

// Holds a fresh reading against what is governed, which may be nothing, and against the vendor's rules.
Audit audit(const Connector& connector, GovernedEstate governed, Reading fresh, const AuditOptions& options);

}  // namespace coremodels
