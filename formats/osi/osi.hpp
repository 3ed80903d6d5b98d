#pragma once

#include "core/transform/format.hpp"

namespace coremodels::osi {

constexpr std::string_view kName = "osi";
constexpr std::string_view kJsonName = "osi-json";

bool recognises_yaml(const Source& source, const Value& tree);
bool recognises_json(const Source& source, const Value& tree);
Schema decode(const Source& source, DecodeContext& context);
void lower(Schema& schema, const EncodeOptions& options, Tally& tally);
Value encode_json(const Schema& schema, const EncodeOptions& options, Tally& tally);
Value encode_yaml(const Schema& schema, const EncodeOptions& options, Tally& tally);

inline constexpr auto kVersions = std::to_array<std::string_view>({"0.1.1", "0.2", "0.2.0.dev0"});
constexpr std::string_view kHolds = "flat records, keys, descriptions, aliases, mappings; scalar types from 0.2";

inline constexpr auto kExtensions = std::to_array<std::string_view>({".yaml", ".yml"});
inline constexpr Format kFormat{
    .name = kName,
    .title = "OSI",
    .extensions = kExtensions,
    .versions = kVersions,
    .holds = kHolds,
    .recognises = recognises_yaml,
    .decode = decode,
    .lower = lower,
    .encode = encode_yaml,
    .idiom = {.types = Case::Snake, .fields = Case::Snake, .has_packages = true, .kin = kJsonName},
};

inline constexpr auto kJsonExtensions = std::to_array<std::string_view>({".json"});
inline constexpr Format kJsonFormat{
    .name = kJsonName,
    .title = "OSI",
    .extensions = kJsonExtensions,
    .versions = kVersions,
    .holds = kHolds,
    .recognises = recognises_json,
    .decode = decode,
    .lower = lower,
    .encode = encode_json,
    .is_json = true,
    .idiom = {.types = Case::Snake, .fields = Case::Snake, .has_packages = true, .kin = kName},
};

}  // namespace coremodels::osi
