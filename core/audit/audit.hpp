#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/audit/connector.hpp"
#include "core/audit/impact.hpp"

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
  std::string file{};      // where a finding points that has no place of its own, such as a removed dataset
  std::string drawn_as{};  // the estate that an impact starts in, if not this one
};

struct AuditOptions {
  bool allow_no_baseline = false;
  Compatibility mode = Compatibility::Unnamed;
  std::vector<std::string> protect{};  // the vendor's classes of dataset whose drift is an Error; none: all
};

// Coverage and drift, as the vendor's data is judged. It may leave both estates empty if the vendor has a `judge`.
std::vector<Finding> drift_between(const Connector& connector, Estate& governed, Estate& fresh, Compatibility mode);
std::vector<Finding> conformance_of(const Connector& connector, const Estate& estate);

// Holds a fresh reading against what is governed, which may be nothing, and against the vendor's rules.
Audit audit(const Connector& connector, GovernedEstate governed, Reading fresh, const AuditOptions& options,
            Impact& impact);

}  // namespace coremodels
