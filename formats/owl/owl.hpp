#pragma once

#include "core/transform/format.hpp"

namespace coremodels::owl {

constexpr std::string_view kName = "owl";

inline constexpr auto kExtensions = std::to_array<std::string_view>({".ttl", ".owl", ".rdf", ".xml"});
inline constexpr Format kFormat{
    .name = kName,
    .title = "OWL",
    .extensions = kExtensions,
    .holds = "",
};

}  // namespace coremodels::owl
