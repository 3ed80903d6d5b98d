#pragma once

#include "core/transform/format.hpp"

namespace coremodels::sql {

constexpr std::string_view kName = "sql";

bool recognises(const Source& source, const Value& tree);
Schema decode(const Source& source, DecodeContext& context);
// With each name as the server folds it, where `decode` has the script's spelling.
Schema decode_as_stored(const Source& source, DecodeContext& context);

void follow_names(Schema& schema, const Renaming& renaming);

extern const Evolution kEvolution;

const Format& format();

}  // namespace coremodels::sql
