#include "formats/shex/regex.hpp"

#include <fmt/core.h>

#include "core/model/regex.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::shex {
namespace {

bool is_special(char c) { return is_among(c, "\\|.?*+(){}$-[]^"); }

std::optional<std::string> xpath_escape(const regex::Token& token) {
  const char letter = token.escaped();
  if (is_among(letter, "dwDW")) {  // XPath's own match in every script
    const std::string range = to_lower(letter) == 'd' ? "0-9" : "A-Za-z_0-9";
    if (token.in_class) return is_lower(letter) ? range : std::string(token.text);
    return (is_lower(letter) ? "[" : "[^") + range + "]";
  }
  if (is_among(letter, "nrtsSpP123456789")) return std::string(token.text);
  if (!token.is(regex::Token::Kind::Character) || token.is_surrogate()) return std::nullopt;
  std::string text = token.code < 0x80 && is_special(static_cast<char>(token.code)) ? "\\" : "";
  append_code_point(text, token.code);
  return text;
}

}  // namespace

std::optional<std::string> xpath_pattern(std::string_view pattern) {
  if (pattern.starts_with('*')) return std::nullopt;
  const std::vector<regex::Token> tokens = regex::scan(pattern);
  const auto becomes_ranges = [&](std::size_t at) {
    return at < tokens.size() && is_among(tokens[at].escaped(), "dw");
  };
  std::string result;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const regex::Token& token = tokens[at];
    if (token.is(regex::Token::Kind::LookAround) || token.is(regex::Token::Kind::OtherGroup)) return std::nullopt;
    const bool is_loose_hyphen = token.text == "-" && (becomes_ranges(at - 1) || becomes_ranges(at + 1));
    if (token.in_class && (token.text == "[" || is_loose_hyphen)) result += '\\';
    const auto text = token.text.starts_with('\\') ? xpath_escape(token) : std::string(token.text);
    if (!text) return std::nullopt;
    result += token.is(regex::Token::Kind::NamedGroup) ? "(" : *text;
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
