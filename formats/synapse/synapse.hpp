#pragma once

#include "core/transform/format.hpp"

namespace coremodels::synapse {

constexpr std::string_view kName = "synapse";

inline constexpr auto kExtensions = std::to_array<std::string_view>({".json"});
inline constexpr Format kFormat{
    .name = kName,
    .title = "Synapse",
    .extensions = kExtensions,
    .holds = "",
};

}  // namespace coremodels::synapse
