#include "formats/common/semantic/terms.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text/strings.hpp"
#include "formats/common/semantic/prefixes.hpp"

namespace coremodels::semantic {

std::string local_name(std::string_view iri) {
  const std::string_view local = split_iri(iri.substr(0, iri.find_last_not_of("/#:") + 1)).local;
  return local.empty() ? "resource" : unescape_local_name(local);
}

std::string as_local_name(std::string_view name) {
  std::string local(name.empty() ? "_" : name);
  std::replace_if(
      local.begin(), local.end(), [](char c) { return is_ascii(c) && !is_word_character(c) && c != '-'; }, '_');
  return local;
}

std::string escape_iri(std::string_view iri) {
  constexpr std::string_view kForbidden = " <>\"{}|^`\\";
  std::string escaped;
  for (const char letter : iri) {
    if (is_control(letter) || kForbidden.find(letter) != std::string_view::npos) {
      escaped += fmt::format("%{:02X}", letter);
    } else {
      escaped += letter;
    }
  }
  return replace_all(escaped, kNoBreakSpace, "%C2%A0");
}

bool is_language_tag(std::string_view text) {
  constexpr std::size_t kLongestPart = 8;
  if (text.empty()) return false;
  const std::vector<std::string> parts = split(text, '-');
  const auto is_part = [](const std::string& part) {
    return !part.empty() && part.size() <= kLongestPart &&
           std::ranges::all_of(part, [](char c) { return is_letter(c) || is_digit(c); });
  };
  return std::ranges::all_of(parts, is_part) && std::ranges::all_of(parts[0], is_letter);
}

std::string string_literal(std::string_view text) {
  const std::string quotes(trim(text).find('\n') != std::string_view::npos ? 3 : 1, '"');
  std::string literal = quotes;
  for (const char c : text) {
    if (c == '"' || c == '\\') literal += '\\';
    if (!is_control(c) || (c == '\n' && quotes.size() > 1)) {
      literal += c;
    } else {
      literal += c == '\n' ? "\\n" : c == '\t' ? "\\t" : fmt::format("\\u{:04X}", static_cast<int>(c));
    }
  }
  return literal + quotes;
}

}  // namespace coremodels::semantic
