#pragma once

#include "core/transform/format.hpp"

namespace coremodels::odcs {

constexpr std::string_view kName = "odcs";

inline constexpr auto kExtensions = std::to_array<std::string_view>({".odcs.yaml", ".yaml", ".yml", ".json"});
inline constexpr Format kFormat{
    .name = kName,
    .title = "ODCS",
    .extensions = kExtensions,
    .holds = "",
};

}  // namespace coremodels::odcs
