#pragma once

#include "core/transform/format.hpp"

// Two standards go by the name: CDISC's ODM-XML, and the MACH Alliance's Open Data Model.
namespace coremodels::odm {

constexpr std::string_view kName = "odm";

bool recognises(const Source& source, const Value& tree);
Schema decode(const Source& source, DecodeContext& context);

inline constexpr auto kExtensions = std::to_array<std::string_view>({".xml", ".md"});
inline constexpr Format kFormat{
    .name = kName,
    .title = "ODM",
    .extensions = kExtensions,
    .holds = "records, enums, lists, keys, bounds, lengths, descriptions, mappings",
    .recognises = recognises,
    .decode = decode,
    .reads_bytes = true,
};

}  // namespace coremodels::odm
