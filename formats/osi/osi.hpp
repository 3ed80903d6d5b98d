#pragma once

#include "core/transform/format.hpp"

namespace coremodels::osi {

constexpr std::string_view kName = "osi";

inline constexpr auto kExtensions = std::to_array<std::string_view>({".yaml", ".yml"});
inline constexpr Format kFormat{
    .name = kName,
    .title = "OSI",
    .extensions = kExtensions,
    .holds = "",
};

inline constexpr auto kJsonExtensions = std::to_array<std::string_view>({".json"});
inline constexpr Format kJsonFormat{.name = "osi-json", .title = "OSI", .extensions = kJsonExtensions, .is_json = true};

}  // namespace coremodels::osi
