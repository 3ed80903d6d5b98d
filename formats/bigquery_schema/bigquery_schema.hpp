#pragma once

#include "core/transform/format.hpp"

// The JSON of `bq show --schema`, a table resource, or a list of those. Its types are those of BigQuery's SQL.
namespace coremodels::bigquery_schema {

constexpr std::string_view kName = "bigquery-schema";

bool recognises(const Source& source, const Value& tree);
Schema decode(const Source& source, DecodeContext& context);
void lower(Schema& schema, const EncodeOptions& options, Tally& tally);
Value encode(const Schema& schema, const EncodeOptions& options, Tally& tally);
extern const Domains kDomains;

inline constexpr auto kExtensions = std::to_array<std::string_view>({".json"});
inline constexpr Format kFormat{
    .name = kName,
    .title = "BigQuery",
    .extensions = kExtensions,
    .holds = "nested records, lists, lengths, defaults, descriptions, mappings; the keys of several tables",
    .recognises = recognises,
    .decode = decode,
    .lower = lower,
    .encode = encode,
    .is_json = true,
    .domains = &kDomains,
    .idiom = {.types = Case::Snake, .fields = Case::Snake},
};

}  // namespace coremodels::bigquery_schema
