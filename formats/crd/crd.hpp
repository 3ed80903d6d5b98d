#pragma once

#include "core/transform/format.hpp"
#include "formats/common/domains.hpp"

namespace coremodels::crd {

bool recognises(const Source& source, const Value& tree);
Schema decode(const Source& source, DecodeContext& context);
extern const Evolution kEvolution;

// The notes of each version's type.
constexpr const char* kServed = "served";
constexpr const char* kStorage = "storage";
constexpr const char* kScope = "scope";
constexpr const char* kGroup = "group";
constexpr const char* kPlural = "plural";
constexpr const char* kSubresources = "subresources";

inline constexpr auto kExtensions = std::to_array<std::string_view>({".yaml", ".yml", ".json"});
inline constexpr Format kFormat{
    .name = "crd",
    .title = "Kubernetes CRD",
    .extensions = kExtensions,
    .holds = "versions, nested records, enums, lists, maps, constraints, CEL rules, defaults, descriptions",
    .recognises = recognises,
    .decode = decode,
    .evolution = &kEvolution,
    .domains = &kJsonDomains,
};

}  // namespace coremodels::crd
