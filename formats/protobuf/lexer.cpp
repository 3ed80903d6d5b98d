#include "formats/protobuf/lexer.hpp"

#include <fmt/core.h>

#include "core/text/error.hpp"
#include "core/text/number.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::protobuf {
namespace {

std::string without_margin(std::string_view line) {
  if (line.starts_with(' ')) line.remove_prefix(1);
  while (!line.empty() && is_space(line.back())) line.remove_suffix(1);
  return std::string(line);
}

// `rest` starts behind the backslash, and loses the escape.
std::string take_escape(std::string_view& rest) {
  constexpr std::string_view kLetters = "abfnrtv";
  constexpr std::string_view kControls = "\a\b\f\n\r\t\v";
  const char mark = rest.front();
  const bool is_octal = mark >= '0' && mark <= '7';
  rest.remove_prefix(is_octal ? 0 : 1);
  if (!is_octal && !is_among(mark, "xXuU")) return {is_among(mark, kLetters) ? kControls[kLetters.find(mark)] : mark};
  const std::size_t most = is_octal ? 3 : mark == 'u' ? 4 : mark == 'U' ? 8 : 2;
  const std::size_t size =
      std::min({most, rest.size(), rest.find_first_not_of(is_octal ? "01234567" : "0123456789abcdefABCDEF")});
  const std::uint32_t code = parse_integer<std::uint32_t>(rest.substr(0, size), is_octal ? 8 : 16).value_or(0);
  rest.remove_prefix(size);
  if (most <= 3) return {static_cast<char>(code)};
  std::string character;
  append_code_point(character, code);
  return character;
}

}  // namespace

Token Lexer::next() {
  const Token token = token_;
  advance();
  return token;
}

bool Lexer::accept(std::string_view text) {
  if (token_.text != text) return false;
  advance();
  return true;
}

Token Lexer::expect(std::string_view text) {
  if (token_.text != text) fail(fmt::format("'{}'", text));
  return next();
}

Token Lexer::expect(Token::Kind kind, std::string_view what) {
  if (token_.kind != kind) fail(what);
  return next();
}

void Lexer::fail(std::string_view expected) const {
  const bool at_end = token_.kind == Token::Kind::End;
  throw InputError(token_.where, fmt::format("Expected {} but found {}.", expected,
                                             at_end ? "the end of the file" : "'" + abbreviate(token_.text, 40) + "'"));
}

void Lexer::advance() {
  skip_space_and_comments();
  const Span start = here();
  Token::Kind kind = Token::Kind::Symbol;
  const auto skip_while = [&](auto belongs) {
    while (at_ < text_.size() && belongs(text_[at_])) ++at_;
  };
  if (at_ == text_.size()) {
    kind = Token::Kind::End;
  } else if (is_digit(text_[at_]) || (text_[at_] == '.' && is_digit(source_.text()[at_ + 1]))) {
    kind = Token::Kind::Number;
    skip_while([&](char c) {
      return is_word_character(c) || c == '.' || ((c == '-' || c == '+') && to_lower(text_[at_ - 1]) == 'e');
    });
  } else if (is_word_character(text_[at_])) {
    kind = Token::Kind::Word;
    skip_while(is_word_character);
  } else if (text_[at_] == '"' || text_[at_] == '\'') {
    kind = Token::Kind::String;
    skip_string();
  } else {
    ++at_;
    skip_while(is_continuation_byte);
  }
  token_ = {kind, text_.substr(start.offset, at_ - start.offset), start};
}

void Lexer::skip_string() {
  const Span start = here();
  const char quote = text_[at_++];
  while (at_ < text_.size() && text_[at_] != quote && text_[at_] != '\n') at_ += text_[at_] == '\\' ? 2U : 1U;
  if (at_ >= text_.size() || text_[at_] != quote) throw InputError(start, "The string is not closed on its line.");
  ++at_;
}

void Lexer::skip_space_and_comments() {
  const std::size_t first = comments_.size();
  const bool follows_token = at_ > 0;
  bool on_tokens_line = follows_token;
  bool continues_block = false;
  int line_breaks = 0;
  while (at_ < text_.size()) {
    const std::string_view rest = text_.substr(at_);
    const Span start = here();
    if (is_space(rest[0])) {
      const bool breaks = ends_line(text_, at_);
      line_breaks += breaks ? 1 : 0;
      on_tokens_line &= !breaks;
      ++at_;
      continue;
    }
    const bool is_line = rest.starts_with("//");
    if (!is_line && !rest.starts_with("/*")) break;
    std::string text = is_line ? read_line_comment() : read_block_comment();
    if (is_line && continues_block && line_breaks == 1) {
      comments_.back().text += "\n" + text;
    } else {
      comments_.push_back(
          {std::move(text), start, on_tokens_line ? Comment::Place::Trailing : Comment::Place::Detached});
    }
    continues_block = is_line && !on_tokens_line;
    line_breaks = 0;
  }
  if (comments_.size() > first && line_breaks <= 1 && comments_.back().place == Comment::Place::Detached) {
    comments_.back().place = Comment::Place::Leading;
  }
}

std::string Lexer::read_line_comment() {
  const std::size_t start = std::min(text_.find_first_not_of('/', at_), at_ + 3);
  at_ = end_of_line(text_, start);
  return without_margin(text_.substr(std::min(start, at_), at_ - std::min(start, at_)));
}

std::string Lexer::read_block_comment() {
  const std::size_t end = text_.find("*/", at_ + 2);
  if (end == std::string_view::npos) throw InputError(here(), "The comment is never closed.");
  std::vector<std::string> lines = lines_of(text_.substr(at_ + 2, end - at_ - 2));
  at_ = end + 2;
  for (std::string& line : lines) {
    const std::string_view content = trim(line);
    line = without_margin(content.substr(content.starts_with('*') ? 1 : 0));
  }
  return std::string(trim(join(lines, "\n")));
}

std::string unquoted(std::string_view literal) {
  std::string text;
  for (std::size_t at = 1; at + 1 < literal.size(); ++at) {
    if (literal[at] == '\\' && is_one_of(literal.substr(at + 1, 1), {"\\", "\"", "'"})) ++at;
    text += literal[at];
  }
  return text;
}

std::string text_of_constant(const std::string& tokens) {
  if (!tokens.starts_with('"') && !tokens.starts_with('\'')) return tokens;
  const Source source("", tokens);
  std::string text;
  for (Lexer lexer(source); lexer.peek().kind == Token::Kind::String;) {
    std::string_view rest = lexer.next().text;
    for (rest = rest.substr(1, rest.size() - 2); !rest.empty();) {
      const char letter = rest.front();
      rest.remove_prefix(1);
      text += letter == '\\' && !rest.empty() ? take_escape(rest) : std::string(1, letter);
    }
  }
  return text;
}

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') literal += '\\';
    literal += is_control(letter) ? fmt::format("\\{:03o}", static_cast<int>(letter)) : std::string(1, letter);
  }
  return literal + '"';
}

}  // namespace coremodels::protobuf
