#pragma once

#include "core/transform/format.hpp"

namespace coremodels::sql {

constexpr std::string_view kName = "sql";

bool recognises(const Source& source, const Value& tree);
Schema decode(const Source& source, DecodeContext& context);
void lower(Schema& schema, const EncodeOptions& options, Tally& tally);
Value encode(const Schema& schema, const EncodeOptions& options, Tally& tally);

inline constexpr auto kExtensions = std::to_array<std::string_view>({".sql", ".ddl"});
inline constexpr auto kVendors =
    std::to_array<Vendor>({{"postgres", "Postgres"}, {"mysql", "MySQL"}, {"sqlserver", "SQL Server"}});
inline constexpr Format kFormat{
    .name = kName,
    .title = "SQL",
    .extensions = kExtensions,
    .vendors = kVendors,
    .holds = "tables, keys, enums, arrays, JSON columns, bounds, lengths, patterns, defaults, descriptions, mappings",
    .recognises = recognises,
    .decode = decode,
    .lower = lower,
    .encode = encode,
};

}  // namespace coremodels::sql
