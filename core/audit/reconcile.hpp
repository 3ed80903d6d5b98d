#pragma once

#include <string>
#include <vector>

#include "core/audit/connector.hpp"
#include "core/graph/stored_estate.hpp"

namespace coremodels {

// `FROM=TO`: the datasets under one prefix stand for those under the other.
struct PrefixMap {
  std::string from;
  std::string to;
};

struct Reconciliation {
  struct Ambiguity {
    std::string dataset;
    std::vector<std::string> candidates;  // the first few
  };
  struct Mismatch {
    std::string a;
    std::string b;
    std::string type_a;
    std::string type_b;
  };

  std::vector<Link> links;  // from A's side; their `other_estate` is empty
  std::vector<Ambiguity> ambiguous;
  std::vector<std::string> unmatched_a;
  std::vector<std::string> unmatched_b;
  std::vector<Mismatch> mismatches;
};

struct VendorEstate {
  const Connector& connector;
  const Estate& estate;
};

// Pairs the datasets that are one physical relation, by the parts of its name that both vendors know.
Reconciliation reconcile(const VendorEstate& a, const VendorEstate& b, const std::vector<PrefixMap>& maps);

}  // namespace coremodels
