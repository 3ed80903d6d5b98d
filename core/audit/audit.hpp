#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/audit/connector.hpp"
#include "core/audit/impact.hpp"
#include "core/compare/digests.hpp"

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

// Types and fields, and how many of them have a canonical mapping.
struct NodeCount {
  void add(const Facts& facts);
  void add_fields(const Type& type);

  std::size_t all = 0;
  std::size_t mapped = 0;
};

// What an audit needs of all the datasets, changed or not. It is gathered from the pieces of the fresh estate.
struct Survey {
  void add(const Connector& connector, const Estate& piece);

  Fingerprint fingerprint;
  std::vector<Finding> conformance;
  // What both sides had alike, and no longer hold.
  std::size_t datasets_set_aside = 0;
  std::size_t fields_set_aside = 0;
  NodeCount nodes_set_aside;
};

// Holds a fresh reading against what is governed, which may be nothing, and against the vendor's rules.
Audit audit(const Connector& connector, GovernedEstate governed, Reading fresh, const AuditOptions& options,
            Impact& impact);
Audit audit(const Connector& connector, GovernedEstate governed, Reading fresh, Survey survey,
            const AuditOptions& options, Impact& impact);

}  // namespace coremodels
