#pragma once

#include "core/transform/format.hpp"

namespace coremodels::jsonld {

constexpr std::string_view kName = "jsonld";

inline constexpr auto kExtensions = std::to_array<std::string_view>({".jsonld", ".json"});
inline constexpr Format kFormat{
    .name = kName,
    .title = "JSON-LD",
    .extensions = kExtensions,
    .holds = "",
};

}  // namespace coremodels::jsonld
