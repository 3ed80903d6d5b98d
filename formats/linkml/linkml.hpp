#pragma once

#include "core/transform/format.hpp"
#include "formats/common/domains.hpp"

namespace coremodels::linkml {

constexpr std::string_view kName = "linkml";

bool recognises(const Source& source, const Value& tree);
Schema decode(const Source& source, DecodeContext& context);
void lower(Schema& schema, const EncodeOptions& options, Tally& tally);
Value encode(const Schema& schema, const EncodeOptions& options, Tally& tally);
extern const Evolution kEvolution;

inline constexpr auto kExtensions = std::to_array<std::string_view>({".yaml", ".yml"});
inline constexpr Format kFormat{
    .name = kName,
    .title = "LinkML",
    .extensions = kExtensions,
    .holds =
        "records, inheritance, enums, lists, maps, unions, cycles, keys, bounds, patterns, defaults, descriptions, "
        "mappings",
    .recognises = recognises,
    .decode = decode,
    .lower = lower,
    .encode = encode,
    .evolution = &kEvolution,
    .domains = &kJsonDomains,
    .idiom = {.fields = Case::Snake},
};

}  // namespace coremodels::linkml
