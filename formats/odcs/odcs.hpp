#pragma once

#include "core/transform/format.hpp"

namespace coremodels::odcs {

constexpr std::string_view kName = "odcs";

bool recognises(const Source& source, const Value& tree);
Schema decode(const Source& source, DecodeContext& context);
void lower(Schema& schema, const EncodeOptions& options, Tally& tally);
Value encode(const Schema& schema, const EncodeOptions& options, Tally& tally);
extern const Evolution kEvolution;

inline constexpr auto kExtensions = std::to_array<std::string_view>({".odcs.yaml", ".yaml", ".yml", ".json"});
inline constexpr auto kVersions = std::to_array<std::string_view>({"3.1.0", "3.2.0"});
inline constexpr Format kFormat{
    .name = kName,
    .title = "ODCS",
    .extensions = kExtensions,
    .versions = kVersions,
    .holds = "nested records, enums, lists, keys, constraints, defaults, descriptions, mappings; maps from 3.2",
    .recognises = recognises,
    .decode = decode,
    .lower = lower,
    .encode = encode,
    .evolution = &kEvolution,
    .idiom = {.types = Case::Snake, .fields = Case::Snake},
};

}  // namespace coremodels::odcs
