#pragma once

#include "core/transform/format.hpp"

namespace coremodels::protobuf {

constexpr std::string_view kName = "protobuf";

bool recognises(const Source& source, const Value& tree);
Schema decode(const Source& source, DecodeContext& context);
void lower(Schema& schema, const EncodeOptions& options, Tally& tally);
Value encode(const Schema& schema, const EncodeOptions& options, Tally& tally);
void follow_names(Schema& schema, const Renaming& renaming);
void detach(Schema& schema);
extern const Evolution kEvolution;
extern const Domains kDomains;

inline constexpr auto kExtensions = std::to_array<std::string_view>({".proto"});
inline constexpr Format kFormat{
    .name = kName,
    .alias = "proto",
    .title = "protobuf",
    .extensions = kExtensions,
    .holds = "records, enums, lists, maps, oneofs, cycles, field numbers, packages, services, options, descriptions",
    .recognises = recognises,
    .decode = decode,
    .lower = lower,
    .encode = encode,
    .follows_previous = true,
    .evolution = &kEvolution,
    .domains = &kDomains,
    .idiom = {.fields = Case::Snake, .has_packages = true, .follow = follow_names, .detach = detach},
};

}  // namespace coremodels::protobuf
