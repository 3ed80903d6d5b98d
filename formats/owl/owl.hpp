#pragma once

#include "core/transform/format.hpp"
#include "formats/common/domains.hpp"

namespace coremodels::owl {

constexpr std::string_view kName = "owl";

bool recognises(const Source& source, const Value& tree);
Schema decode(const Source& source, DecodeContext& context);
void lower(Schema& schema, const EncodeOptions& options, Tally& tally);
Value encode(const Schema& schema, const EncodeOptions& options, Tally& tally);

inline constexpr auto kExtensions = std::to_array<std::string_view>({".ttl", ".owl", ".rdf", ".rdfs", ".nt", ".xml"});
inline constexpr Format kFormat{
    .name = kName,
    .title = "OWL",
    .extensions = kExtensions,
    .holds =
        "records, inheritance, enums, unions, cycles, cardinalities, bounds, lengths, patterns, keys, defaults, "
        "descriptions, mappings",
    .recognises = recognises,
    .decode = decode,
    .lower = lower,
    .encode = encode,
    .reads_bytes = true,
    .domains = &kXsdDomains,
    .idiom = {.has_packages = true, .kin = "jsonld"},
};

}  // namespace coremodels::owl
