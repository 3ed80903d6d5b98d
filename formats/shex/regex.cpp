#include "formats/shex/regex.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::shex {
namespace {

bool is_special(char c) { return std::string_view("\\|.?*+(){}$-[]^").find(c) != std::string_view::npos; }

std::string literally(char32_t code) {
  std::string text = code < 0x80 && is_special(static_cast<char>(code)) ? "\\" : "";
  append_code_point(text, code);
  return text;
}

std::optional<std::string> take_code_point(std::string_view& rest, std::size_t size) {
  const std::string_view digits = rest.substr(0, size);
  if (digits.size() < size || !std::all_of(digits.begin(), digits.end(), is_hex_digit)) return std::nullopt;
  std::uint32_t code = 0;
  std::from_chars(digits.begin(), digits.end(), code, 16);
  rest.remove_prefix(size);
  return code >= 0xD800U && code <= 0xDFFFU ? std::nullopt : std::optional(literally(code));
}

// Takes what follows a backslash from `rest`. XPath's own \d and \w match in every script.
std::optional<std::string> take_escape(std::string_view& rest, bool in_class) {
  if (rest.empty()) return std::nullopt;
  const char letter = rest.front();
  rest.remove_prefix(1);
  const std::string range = to_lower(letter) == 'd' ? "0-9" : "A-Za-z_0-9";
  switch (letter) {
    case 'd':
    case 'w': return in_class ? range : "[" + range + "]";
    case 'D':
    case 'W': return in_class ? std::string{'\\', letter} : "[^" + range + "]";
    case 'f': return "\f";
    case 'v': return "\v";
    case 'x': return take_code_point(rest, 2);
    case 'u': return take_code_point(rest, 4);
    default: break;
  }
  if (is_special(letter) || std::string_view("nrtsSpP123456789").find(letter) != std::string_view::npos) {
    return std::string{'\\', letter};
  }
  return is_letter(letter) || is_digit(letter) ? std::nullopt : std::optional(std::string(1, letter));
}

}  // namespace

std::optional<std::string> xpath_pattern(std::string_view pattern) {
  if (pattern.starts_with('*')) return std::nullopt;
  std::string result;
  for (bool in_class = false; !pattern.empty();) {
    const char c = pattern.front();
    pattern.remove_prefix(1);
    if (c == '\\') {
      const bool is_set = pattern.starts_with('d') || pattern.starts_with('w');
      const std::optional<std::string> escape = take_escape(pattern, in_class);
      if (!escape) return std::nullopt;
      // Next to a set, a hyphen makes no range.
      if (in_class && is_set && result.ends_with('-') && !result.ends_with("\\-"))
        result.insert(result.size() - 1, 1, '\\');
      result += *escape;
      if (in_class && is_set && pattern.starts_with('-')) result += '\\';
      continue;
    }
    if (!in_class && c == '(' && pattern.starts_with('?') && !pattern.starts_with("?:")) {
      const bool is_named = pattern.size() > 2 && pattern[1] == '<' && is_word_character(pattern[2]);
      if (!is_named) return std::nullopt;
      pattern.remove_prefix(pattern.find('>') + 1);
    }
    if (in_class && c == '[') result += '\\';
    in_class = c == '[' || (in_class && c != ']');
    result += c;
  }
  return result;
}

std::string regex_literal(std::string_view pattern) {
  std::string literal = "/";
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const char c = pattern[at];
    const char next = at + 1 < pattern.size() ? pattern[at + 1] : '\0';
    if (c == '\\' && (is_special(next) || next == 'n' || next == 'r' || next == 't')) {
      literal += pattern.substr(at++, 2);
    } else if (c == '\\' || is_control(c) || (c == '*' && at == 0)) {
      literal += fmt::format("\\u{:04X}", static_cast<int>(c));
    } else {
      literal += c == '/' ? "\\/" : std::string(1, c);
    }
  }
  return literal + "/";
}

}  // namespace coremodels::shex
