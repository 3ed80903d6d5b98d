#pragma once

#include <string>

#include "core/text/value.hpp"

namespace coremodels {

Value parse_json(const Source& source, RepeatedKeys* repeated = nullptr);
// Reads the bytes from `begin` to `end` alone: one line of a log, say.
Value parse_json(const Source& source, std::size_t begin, std::size_t end, RepeatedKeys* repeated = nullptr);
// For text that this program wrote, which may be nested deeper than an input. The first gives no locations.
Value parse_stored_json(std::string_view text);
Value parse_stored_json(const Source& source, std::size_t begin, std::size_t end);

std::string pretty_json(const Value& value);  // ends with a line break
std::string compact_json(const Value& value);
void append_json_string(std::string& out, std::string_view text);
// Equal for values that are equal as JSON: keys sorted, numbers in one spelling.
std::string canonical_json(const Value& value);

}  // namespace coremodels
