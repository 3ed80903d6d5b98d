#pragma once

#include "formats/sql/read/cursor.hpp"

namespace coremodels::sql {

// The dialect, told from the script. Where several remain that read one of its types differently, an InputError names
// them.
Grammar detect_grammar(const Source& source);

}  // namespace coremodels::sql
