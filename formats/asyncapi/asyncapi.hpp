#pragma once

#include "core/transform/format.hpp"
#include "formats/common/api/evolution.hpp"
#include "formats/common/domains.hpp"

namespace coremodels::asyncapi {

bool recognises(const Source& source, const Value& tree);
Schema decode(const Source& source, DecodeContext& context);

inline constexpr auto kExtensions = std::to_array<std::string_view>({".yaml", ".yml", ".json"});
inline constexpr Format kFormat{
    .name = "asyncapi",
    .title = "AsyncAPI",
    .extensions = kExtensions,
    .holds = "channels, operations, security, and messages in JSON Schema, Avro or protobuf",
    .recognises = recognises,
    .decode = decode,
    .evolution = &api::kEvolution,
    .domains = &kJsonDomains,
};

}  // namespace coremodels::asyncapi
