#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "core/model/schema.hpp"

namespace coremodels {

struct MatchRules {
  bool by_meaning = true;
  bool by_label = true;
  bool case_sensitive = false;
};

// A type, element or enum value.
struct Candidate {
  std::string_view name;
  const Facts* facts;
  std::string_view path{};  // tells apart types of one name
};

struct Match {
  std::optional<std::size_t> target;
  bool is_ambiguous = false;
};

// For each source, the target that alone has its meaning; else its label; else its label in any letter case; else in
// any case and with any separators. Where either side has several, nothing is guessed.
std::vector<Match> match(const std::vector<Candidate>& sources, const std::vector<Candidate>& targets,
                         const MatchRules& rules);

}  // namespace coremodels
