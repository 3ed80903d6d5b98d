#pragma once

#include "core/transform/format.hpp"

namespace coremodels::protobuf {

constexpr std::string_view kName = "protobuf";

bool recognises(const Source& source, const Value& tree);
Schema decode(const Source& source, DecodeContext& context);
void lower(Schema& schema, const EncodeOptions& options, Tally& tally);
Value encode(const Schema& schema, const EncodeOptions& options, Tally& tally);

}  // namespace coremodels::protobuf
