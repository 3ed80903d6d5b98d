#include <charconv>

#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "formats/sql/read/lexer.hpp"

namespace coremodels::sql {
namespace {

// Takes up to `most` digits from the front of `text`, and appends the character that they number.
void append_numbered(std::string& content, std::string_view& text, std::size_t most, int base) {
  const std::string_view digits = text.substr(0, most);
  unsigned code = 0;
  const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), code, base).ptr;
  text.remove_prefix(static_cast<std::size_t>(end - digits.data()));
  const bool is_character = code < 0xD800 || (code > 0xDFFF && code <= 0x10FFFF);
  append_code_point(content, is_character ? code : U'\uFFFD');
}

// `text` starts after the backslash.
void append_escaped(std::string& content, std::string_view& text, bool has_numbered) {
  const char letter = text[0];
  if (has_numbered && letter >= '0' && letter <= '7') {
    append_numbered(content, text, 3, 8);
    return;
  }
  text.remove_prefix(1);
  const std::size_t control = std::string_view(has_numbered ? "bnrtf" : "bnrtZ0").find(letter);
  if (control != std::string_view::npos) {
    content += (has_numbered ? "\b\n\r\t\f" : "\b\n\r\t\x1a")[control];
  } else if (has_numbered && (letter == 'x' || to_lower(letter) == 'u')) {
    append_numbered(content, text, letter == 'x' ? 2 : letter == 'u' ? 4 : 8, 16);
  } else {
    if (!has_numbered && (letter == '%' || letter == '_')) content += '\\';
    content += letter;
  }
}

void append_unicode(std::string& content, std::string_view& text) {
  const char first = text[0];
  if (first == '\\' || first == '+') text.remove_prefix(1);
  if (first == '\\') {
    content += first;
  } else {
    append_numbered(content, text, first == '+' ? 6 : 4, 16);
  }
}

}  // namespace

std::string content_of(const Token& token, const Dialect& dialect) {
  if (token.is(Token::Kind::Word) || token.is(Token::Kind::Number)) return std::string(token.text);
  const std::string spelled = replace_all(token.text, "\r\n", "\n");
  if (spelled.starts_with('$')) {
    const std::size_t tag = spelled.find('$', 1) + 1;
    return spelled.substr(tag, spelled.size() - 2 * tag);
  }
  const std::size_t open = spelled.find_first_of("'\"`[");
  const std::string prefix = lower_case(spelled.substr(0, open));
  const bool is_triple = dialect.has(Lexeme::TripleQuotes) && !token.is(Token::Kind::Name) &&
                         spelled.size() >= open + 6 && spelled.compare(open, 3, std::string(3, spelled.back())) == 0;
  const std::size_t marks = is_triple ? 3 : 1;
  const bool may_escape = token.is(Token::Kind::Name) ? dialect.has(Lexeme::EscapesInNames)
                                                      : dialect.has(Lexeme::BackslashEscapes) && !is_among('r', prefix);
  const bool has_escapes = prefix == "u&" || prefix == "e" || may_escape;
  std::string content;
  std::string_view text = std::string_view(spelled).substr(open + marks, spelled.size() - open - 2 * marks);
  while (!text.empty()) {
    const char first = text[0];
    text.remove_prefix(first == spelled.back() && text.size() > 1 && text[1] == first && !is_triple ? 2 : 1);
    if (first != '\\' || !has_escapes || text.empty()) {
      content += first;
    } else if (prefix == "u&") {
      append_unicode(content, text);
    } else {
      append_escaped(content, text, !dialect.has(Lexeme::BackslashEscapes) || dialect.has(Lexeme::NumberedEscapes));
    }
  }
  return content;
}

}  // namespace coremodels::sql
