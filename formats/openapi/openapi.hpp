#pragma once

#include "core/transform/format.hpp"
#include "formats/common/api/evolution.hpp"
#include "formats/common/domains.hpp"

namespace coremodels::openapi {

constexpr std::string_view kName = "openapi";

bool recognises(const Source& source, const Value& tree);
// The schema's facts hold the operations: see formats/common/api/operation.hpp.
Schema decode(const Source& source, DecodeContext& context);
void lower(Schema& schema, const EncodeOptions& options, Tally& tally);
Value encode(const Schema& schema, const EncodeOptions& options, Tally& tally);

// Takes out the copy of the source from which an unchanged description is written back.
void forget_document(Schema& schema);

inline constexpr auto kExtensions = std::to_array<std::string_view>({".openapi.json", ".json", ".yaml", ".yml"});
inline constexpr auto kVersions = std::to_array<std::string_view>({"3.1", "3.0"});
inline constexpr Format kFormat{
    .name = kName,
    .alias = "swagger",
    .title = "OpenAPI",
    .extensions = kExtensions,
    .versions = kVersions,
    .holds = "operations, parameters, security, and all that JSON Schema holds",
    .recognises = recognises,
    .decode = decode,
    .lower = lower,
    .encode = encode,
    .is_json = true,
    .evolution = &api::kEvolution,
    .domains = &kJsonDomains,
};

}  // namespace coremodels::openapi
