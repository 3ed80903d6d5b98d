#pragma once

#include "core/transform/context.hpp"

namespace coremodels::sql {

// The source with each byte that is no text spelled out, as `%FF`.
std::string with_bytes_spelled_out(const Source& source);
// The source itself if it is all text. Otherwise a copy that is, and lives as long as the context's imports; a byte
// that is no text is then refused unless it stands in a dump's rows or in a comment, which are passed over.
const Source& as_text(const Source& source, DecodeContext& context);

}  // namespace coremodels::sql
