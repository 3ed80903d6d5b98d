#pragma once

#include "core/transform/format.hpp"
#include "formats/common/domains.hpp"

namespace coremodels::shex {

constexpr std::string_view kName = "shex";

bool recognises(const Source& source, const Value& tree);
Schema decode(const Source& source, DecodeContext& context);
void lower(Schema& schema, const EncodeOptions& options, Tally& tally);
Value encode(const Schema& schema, const EncodeOptions& options, Tally& tally);

inline constexpr auto kExtensions = std::to_array<std::string_view>({".shex", ".shexc"});
inline constexpr Format kFormat{
    .name = kName,
    .title = "ShEx",
    .extensions = kExtensions,
    .holds =
        "records, inheritance, enums, unions, choices, cycles, cardinalities, bounds, lengths, patterns, defaults, "
        "descriptions, mappings",
    .recognises = recognises,
    .decode = decode,
    .lower = lower,
    .encode = encode,
    .domains = &kXsdDomains,
    .idiom = {.has_packages = true},
};

}  // namespace coremodels::shex
