#pragma once

#include "core/transform/format.hpp"
#include "formats/common/domains.hpp"

namespace coremodels::synapse {

constexpr std::string_view kName = "synapse";

void lower(Schema& schema, const EncodeOptions& options, Tally& tally);
Value encode(const Schema& schema, const EncodeOptions& options, Tally& tally);

inline constexpr auto kExtensions = std::to_array<std::string_view>({".json"});
inline constexpr Format kFormat{
    .name = kName,
    .title = "Synapse",
    .extensions = kExtensions,
    .holds = "nested records, enums, lists, maps, unions, conditions, constraints, defaults, descriptions, one mapping",
    .lower = lower,
    .encode = encode,
    .is_json = true,
    .domains = &kJsonDomains,
};

}  // namespace coremodels::synapse
