#pragma once

#include "core/text/value.hpp"

namespace coremodels {

// One YAML 1.2 document: `NO`, `on`, `007` and dates are text, and so is every key.
Value parse_yaml(const Source& source, RepeatedKeys* repeated = nullptr);
// JSON if the file's name or first character says so, and YAML otherwise.
Value parse_json_or_yaml(const Source& source, RepeatedKeys* repeated = nullptr);

}  // namespace coremodels
