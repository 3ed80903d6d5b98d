#pragma once

#include "core/transform/format.hpp"
#include "formats/common/domains.hpp"

namespace coremodels::jsonschema {

constexpr std::string_view kName = "jsonschema";

// "an OpenAPI description", for a document that holds JSON Schemas and is none; else empty.
std::string_view other_kind_of(const Value& document);
// Whether something in the value, which no keyword explains, looks like a schema.
bool holds_a_schema(const Value& value);
bool recognises(const Source& source, const Value& tree);
Schema decode(const Source& source, DecodeContext& context);
void lower(Schema& schema, const EncodeOptions& options, Tally& tally);
Value encode(const Schema& schema, const EncodeOptions& options, Tally& tally);
void follow_names(Schema& schema, const Renaming& renaming);
extern const Evolution kEvolution;

inline constexpr auto kExtensions = std::to_array<std::string_view>({".schema.json", ".json", ".yaml", ".yml"});
inline constexpr auto kVersions = std::to_array<std::string_view>({"2020-12", "draft-07"});
inline constexpr Format kFormat{
    .name = kName,
    .title = "JSON Schema",
    .extensions = kExtensions,
    .versions = kVersions,
    .holds = "records, enums, lists, maps, unions, cycles, conditions, constraints, defaults, descriptions, mappings",
    .recognises = recognises,
    .decode = decode,
    .lower = lower,
    .encode = encode,
    .is_json = true,
    .evolution = &kEvolution,
    .domains = &kJsonDomains,
    .idiom = {.follow = follow_names},
};

}  // namespace coremodels::jsonschema
