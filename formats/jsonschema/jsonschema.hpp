#pragma once

#include "core/transform/format.hpp"

namespace coremodels::jsonschema {

constexpr std::string_view kName = "jsonschema";

bool recognises(const Source& source, const Value& tree);
Schema decode(const Source& source, DecodeContext& context);
Value encode(const Schema& schema, const EncodeOptions& options, Tally& tally);

}  // namespace coremodels::jsonschema
