#include "core/text/suggestions.hpp"

#include <fmt/core.h>

#include <numeric>

#include "core/text/strings.hpp"

namespace coremodels {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  constexpr std::size_t kCompared = 100;
  from = from.substr(0, kCompared);
  to = to.substr(0, kCompared);
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const std::size_t replaced = diagonal + (to_lower(letter) == to_lower(to[at - 1]) ? 0 : 1);
      diagonal = row[at];
      row[at] = std::min({replaced, row[at] + 1, row[at - 1] + 1});
    }
  }
  return row.back();
}

std::string did_you_mean(std::string_view wrong, const std::vector<std::string>& candidates) {
  const std::string* nearest = nullptr;
  std::size_t best = std::max<std::size_t>(2, wrong.size() / 3) + 1;
  for (const std::string& candidate : candidates) {
    const std::size_t distance = edit_distance(wrong, candidate);
    if (distance < best && distance < candidate.size()) {
      best = distance;
      nearest = &candidate;
    }
  }
  return nearest != nullptr ? fmt::format(" Did you mean '{}'?", *nearest) : "";
}

}  // namespace coremodels
