#pragma once

#include "core/transform/format.hpp"
#include "formats/common/domains.hpp"

namespace coremodels::jsonld {

constexpr std::string_view kName = "jsonld";

bool recognises(const Source& source, const Value& tree);
Schema decode(const Source& source, DecodeContext& context);
void lower(Schema& schema, const EncodeOptions& options, Tally& tally);
Value encode(const Schema& schema, const EncodeOptions& options, Tally& tally);

inline constexpr auto kExtensions = std::to_array<std::string_view>({".jsonld", ".json"});
inline constexpr Format kFormat{
    .name = kName,
    .title = "JSON-LD",
    .extensions = kExtensions,
    .holds =
        "records, inheritance, enums, unions, cycles, defaults, descriptions, mappings; as OWL restrictions, "
        "cardinalities, bounds, lengths, patterns, keys",
    .recognises = recognises,
    .decode = decode,
    .lower = lower,
    .encode = encode,
    .is_json = true,
    .domains = &kXsdDomains,
    .idiom = {.has_packages = true, .kin = "owl"},
};

}  // namespace coremodels::jsonld
