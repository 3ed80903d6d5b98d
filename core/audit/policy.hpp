#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/audit/audit.hpp"

namespace coremodels {

struct Waiver {
  std::string estate;  // VENDOR, VENDOR:NAME or `diff`; empty for all
  std::string code;
  std::string subject;  // `*` stands for any text
  std::string reason;
  std::string until;  // its last day, in UTC; empty for no end
  Position position;
};

// What a team has decided about findings.
struct Policy {
  // `are_all_estates`: nothing else is governed, so a waiver that names no estate and matched nothing is unused.
  void apply(std::vector<Audit>& audits, const std::string& today, bool are_all_estates) const;

  std::map<std::string, Severity, std::less<>> severities;
  std::vector<Waiver> waivers;
};

// The vendor of a verdict on two schemas.
constexpr std::string_view kDiffVendor = "diff";

}  // namespace coremodels
