#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace coremodels {

// " Did you mean 'x'?" for the nearest candidate, or nothing when none is near.
std::string did_you_mean(std::string_view wrong, const std::vector<std::string>& candidates);
std::size_t edit_distance(std::string_view from, std::string_view to);

}  // namespace coremodels
