#pragma once

#include "core/transform/format.hpp"

namespace coremodels::avro {

constexpr std::string_view kName = "avro";

bool recognises(const Source& source, const Value& tree);
Schema decode(const Source& source, DecodeContext& context);
// For a schema that stands in a document of another kind.
Schema decode_tree(const Value& root, DecodeContext& context);
void lower(Schema& schema, const EncodeOptions& options, Tally& tally);
Value encode(const Schema& schema, const EncodeOptions& options, Tally& tally);
void follow_names(Schema& schema, const Renaming& renaming);
extern const Evolution kEvolution;
extern const Domains kDomains;

inline constexpr auto kExtensions = std::to_array<std::string_view>({".avsc", ".avdl", ".avpr", ".json"});
inline constexpr Format kFormat{
    .name = kName,
    .title = "Avro",
    .extensions = kExtensions,
    .holds = "records, enums, lists, maps, unions, cycles, logical types, namespaces, defaults, descriptions, mappings",
    .recognises = recognises,
    .decode = decode,
    .lower = lower,
    .encode = encode,
    .is_json = true,
    .evolution = &kEvolution,
    .domains = &kDomains,
    .idiom = {.has_packages = true, .follow = follow_names},
};

}  // namespace coremodels::avro
