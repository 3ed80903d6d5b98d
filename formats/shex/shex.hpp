#pragma once

#include "core/transform/format.hpp"

namespace coremodels::shex {

constexpr std::string_view kName = "shex";

inline constexpr auto kExtensions = std::to_array<std::string_view>({".shex"});
inline constexpr Format kFormat{
    .name = kName,
    .title = "ShEx",
    .extensions = kExtensions,
    .holds = "",
};

}  // namespace coremodels::shex
