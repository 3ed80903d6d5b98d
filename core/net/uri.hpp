#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace coremodels {

// By RFC 3986. None unless `reference` is a URI reference and `base` a URI.
std::optional<std::string> resolved_uri(std::string_view reference, std::string_view base);
// With each byte but letters, digits and `-._~` escaped.
std::string percent_encoded(std::string_view text);
// The names and values of a URL's query, unescaped. None if it is malformed.
std::optional<std::vector<std::pair<std::string, std::string>>> query_parameters(std::string_view query);

}  // namespace coremodels
