#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <unordered_map>

#include "core/text/value.hpp"

namespace coremodels {

// Whether to read the member that these keys lead to from the root. A list on the way adds no key.
using JsonSelection = std::function<bool(std::span<const std::string_view> keys)>;

// For a large document of which little is needed. What is passed over is checked only for its strings and brackets.
Value parse_json(const Source& source, const JsonSelection& is_wanted);

// Of the object that starts at `at`. Only brackets and strings are followed: whether it is valid is the parser's to
// say.
std::size_t end_of_object(std::string_view text, std::size_t at);

// Small objects that recur, by their text. Each is copied and not read again, so what is inside it keeps the location
// of the first. One that holds another object is never found.
using KnownObjects = std::unordered_map<std::string_view, Value>;
// The object that starts here, read by itself.
Value parse_json_object(Span where, const KnownObjects& known);

}  // namespace coremodels
