#pragma once

#include <string>
#include <string_view>

#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels {

// Users' text on one line, for an element or an attribute in double quotes.
inline std::string xml_text(std::string_view raw) {
  std::string text = printable(raw);
  // XML has no way to write the last two.
  for (const auto& [from, to] : {std::pair{"&", "&amp;"},
                                 {"<", "&lt;"},
                                 {">", "&gt;"},
                                 {"\"", "&quot;"},
                                 {"\uFFFE", "\uFFFD"},
                                 {"\uFFFF", "\uFFFD"}})
    text = replace_all(text, from, to);
  return text;
}

}  // namespace coremodels
