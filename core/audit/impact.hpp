#pragma once

#include <string>
#include <vector>

#include "core/audit/finding.hpp"
#include "core/graph/network.hpp"

// What a change does to those downstream of it.
namespace coremodels {

constexpr std::string_view kDownstreamBroken = "downstream-broken";

// A finding for each dataset that still names a field which is gone. `drift` has the removals.
std::vector<Finding> broken_readers(const Estate& governed, const Estate& fresh, const std::vector<Finding>& drift);

// Gives the drift findings of one run their impact.
class Impact {
 public:
  // The project's relations are asked for once there is drift.
  explicit Impact(std::function<Network()> load = [] { return Network(); }) : load_(std::move(load)) {}

  void add(const std::string& estate, const Estate& governed, const Estate& fresh, std::vector<Finding>& findings);

 private:
  std::function<Network()> load_;
  std::optional<Network> network_;
  std::size_t listed_ = 0;
};

}  // namespace coremodels
