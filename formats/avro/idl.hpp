#pragma once

#include "core/text/value.hpp"

namespace coremodels::avro {

// Whether the text starts as IDL does.
bool is_idl(const Source& source);

// The protocol as its JSON has it. Beside that, `imports` lists each `{kind, file}`. A file of bare types has no
// `protocol`, and may have its main type as `schema`.
Value parse_idl(const Source& source);

}  // namespace coremodels::avro
