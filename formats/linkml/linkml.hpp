#pragma once

#include "core/transform/format.hpp"

namespace coremodels::linkml {

constexpr std::string_view kName = "linkml";

inline constexpr auto kExtensions = std::to_array<std::string_view>({".yaml", ".yml"});
inline constexpr Format kFormat{
    .name = kName,
    .title = "LinkML",
    .extensions = kExtensions,
    .holds = "",
};

}  // namespace coremodels::linkml
