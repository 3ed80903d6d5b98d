#pragma once

#include "core/text/value.hpp"

namespace coremodels {

// One YAML 1.2 document: `NO`, `on`, `007` and dates are text, and so is every key.
Value parse_yaml(const Source& source, RepeatedKeys* repeated = nullptr);
// JSON if the file's name or first character says so, and YAML otherwise.
Value parse_json_or_yaml(const Source& source, RepeatedKeys* repeated = nullptr);

// One block-style document. Text that a YAML 1.1 or 1.2 reader would take for anything else is quoted.
std::string yaml_text(const Value& value);

}  // namespace coremodels
