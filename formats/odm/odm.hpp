#pragma once

#include "core/transform/format.hpp"

namespace coremodels::odm {

constexpr std::string_view kName = "odm";

inline constexpr auto kExtensions = std::to_array<std::string_view>({".xml", ".md"});
inline constexpr Format kFormat{
    .name = kName,
    .title = "ODM",
    .extensions = kExtensions,
    .holds = "",
};

}  // namespace coremodels::odm
