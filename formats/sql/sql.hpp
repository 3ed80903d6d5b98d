#pragma once

#include "core/transform/format.hpp"

namespace coremodels::sql {

constexpr std::string_view kName = "sql";

void lower(Schema& schema, const EncodeOptions& options, Tally& tally);
Value encode(const Schema& schema, const EncodeOptions& options, Tally& tally);

}  // namespace coremodels::sql
