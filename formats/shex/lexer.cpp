#include "formats/shex/lexer.hpp"

#include <fmt/core.h>

#include "core/text/error.hpp"
#include "core/text/number.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::shex {
namespace {

using enum Token::Kind;

bool is_name_character(char c) { return is_word_character(c) || c == '-' || c == '.' || !is_ascii(c); }

std::string without_stars(std::string_view block) {
  std::vector<std::string> lines = lines_of(block);
  for (std::string& line : lines) line = std::string(trim(line.erase(0, line.find_first_not_of(" \t*"))));
  return std::string(trim(join(lines, "\n")));
}

}  // namespace

Token Lexer::next() {
  Token token;
  skip_gap(token);
  token.where = {&source_, at_};
  if (at_ == text_.size()) return token;
  scan(token);
  token.size = at_ - token.where.offset;
  skip_blanks();
  const Span where{&source_, at_};
  if (std::optional<std::string> comment = read_comment()) {
    token.after = &comments_.emplace_back(Comment{std::move(*comment), where});
  }
  return token;
}

std::optional<std::string> Lexer::code() {
  skip_while(is_space);
  const std::size_t start = at_;
  if (!skip("{")) return std::nullopt;
  std::string code;
  while (!skip("%}")) {
    if (at_ >= text_.size()) fail(start, "The semantic action is not closed with '%}'.");
    const bool is_escape = peek() == '\\' && is_among(peek(1), "%\\uU");
    if (is_escape || is_among(peek(), "%\\")) code += '\\';
    at_ += is_escape ? 1 : 0;
    code += text_[at_++];
  }
  return code;
}

bool Lexer::skip(std::string_view wanted) {
  if (!text_.substr(at_).starts_with(wanted)) return false;
  at_ += wanted.size();
  return true;
}

std::string_view Lexer::skip_while(bool (*wanted)(char)) {
  const std::size_t start = at_;
  while (at_ < text_.size() && wanted(text_[at_]) && !text_.substr(at_).starts_with(kNoBreakSpace)) ++at_;
  return text_.substr(start, at_ - start);
}

void Lexer::fail(std::size_t offset, const std::string& message) const {
  throw InputError({&source_, offset}, message);
}

void Lexer::skip_blanks() {
  do {
    skip_while([](char c) { return is_space(c) && !is_line_break(c); });
  } while (skip(kNoBreakSpace));
}

void Lexer::skip_gap(Token& token) {
  for (int breaks = 0;;) {
    skip_blanks();
    const Span where{&source_, at_};
    if (skip("\r\n") || skip("\n") || skip("\r")) {
      if (++breaks > 1) token.above = nullptr;
      token.starts_paragraph |= breaks > 1;
    } else if (std::optional<std::string> comment = read_comment()) {
      if (token.above != nullptr) {
        token.above->text += "\n" + *comment;
      } else {
        token.above = &comments_.emplace_back(Comment{std::move(*comment), where});
      }
      token.starts_paragraph = true;
      breaks = 0;
    } else {
      return;
    }
  }
}

std::optional<std::string> Lexer::read_comment() {
  const std::size_t start = at_;
  if (skip("#")) {
    at_ = end_of_line(text_, at_);
    return std::string(trim(text_.substr(start + 1, at_ - start - 1)));
  }
  if (!skip("/*")) return std::nullopt;
  const std::size_t end = text_.find("*/", at_);
  if (end == std::string_view::npos) fail(start, "The comment is not closed with '*/'.");
  at_ = end + 2;
  return without_stars(text_.substr(start + 2, end - start - 2));
}

void Lexer::scan(Token& token) {
  const char first = peek();
  if (first == '<') return scan_iri(token);
  if (first == '"' || first == '\'') return scan_string(token);
  if (first == '/' && peek(1) != '/') return scan_regex(token);
  if (is_letter(first) || is_among(first, ":_") || !is_ascii(first)) return scan_name(token);
  if (scan_number(token) || scan_range(token)) return;
  token.text = scan_language();
  token.kind = token.text.empty() ? Mark : Language;
  if (token.kind == Language) return;
  if (!is_among(first, "={}&|,()[]$^.~;*+?-%@/")) {
    fail(at_, fmt::format("The character '{}' has no meaning here.", printable({&first, 1})));
  }
  token.text = text_.substr(at_, is_among(first, "/^") && peek(1) == first ? 2 : 1);
  at_ += token.text.size();
}

void Lexer::scan_iri(Token& token) {
  token.kind = Iri;
  for (++at_; !skip(">");) {
    if (scan_code_point(token.text)) continue;
    if (is_control(peek()) || is_among(peek(), " <\"{}|^`\\")) {
      fail(at_, is_line_break(peek()) || at_ == text_.size()
                    ? "The IRI is not closed with '>'."
                    : fmt::format("An IRI cannot hold '{}'.", printable(text_.substr(at_, 1))));
    }
    token.text += text_[at_++];
  }
}

void Lexer::scan_name(Token& token) {
  token.text = skip_while(is_name_character);
  if (skip(":")) {
    token.kind = token.text == "_" ? Blank : Name;
    scan_local_name(token.text += ':');
    return;
  }
  token.kind = Word;
  at_ = token.where.offset;
  token.text = skip_while([](char c) { return is_letter(c) || c == '_' || !is_ascii(c); });
}

void Lexer::scan_local_name(std::string& name) {
  if (is_among(peek(), ".-")) return;
  while (true) {
    const std::string_view run = skip_while([](char c) { return is_name_character(c) || c == ':'; });
    const bool is_percent = peek() == '%' && is_hex_digit(peek(1)) && is_hex_digit(peek(2));
    const bool is_escape = peek() == '\\' && is_among(peek(1), "_~.-!$&'()*+,;=/?#@%");
    if (!is_percent && !is_escape) {
      const std::size_t kept = run.find_last_not_of('.') + 1;  // a final dot is the wildcard
      name += run.substr(0, kept);
      at_ -= run.size() - kept;
      return;
    }
    name += run;
    name += peek(is_escape ? 1 : 0);
    at_ += is_escape ? 2 : 1;
  }
}

void Lexer::scan_string(Token& token) {
  constexpr std::string_view kEscapes = "tbnrf\"'\\";
  constexpr std::string_view kMeanings = "\t\b\n\r\f\"'\\";
  token.kind = String;
  const std::string quotes(peek(1) == peek() && peek(2) == peek() ? 3 : 1, peek());
  for (at_ += quotes.size(); !skip(quotes);) {
    if (at_ == text_.size() || (quotes.size() == 1 && is_line_break(peek()))) {
      fail(token.where.offset, "The string is not closed.");
    }
    if (scan_code_point(token.text)) continue;
    if (skip("\r\n")) {
      token.text += '\n';
    } else if (!skip("\\")) {
      token.text += text_[at_++];
    } else if (is_among(peek(), kEscapes)) {
      token.text += kMeanings[kEscapes.find(text_[at_++])];
    } else {
      fail(at_ - 1, "Unknown escape in a string. A backslash is written as two.");
    }
  }
  token.suffix = scan_language();
}

// Escapes that the grammar leaves out, such as \d, are common in schemas that people wrote, and their meaning is plain.
void Lexer::scan_regex(Token& token) {
  token.kind = Regex;
  for (++at_; !skip("/");) {
    if (scan_code_point(token.text)) continue;
    if (skip("\\") && peek() != '/') token.text += '\\';
    if (at_ == text_.size() || is_line_break(peek())) fail(token.where.offset, "The pattern is not closed with '/'.");
    token.text += text_[at_++];
  }
  token.suffix = skip_while([](char c) { return is_among(c, "smix"); });
}

bool Lexer::scan_number(Token& token) {
  const std::size_t sign = is_among(peek(), "+-") ? 1 : 0;
  if (!is_digit(peek(sign)) && (peek(sign) != '.' || !is_digit(peek(sign + 1)))) return false;
  const auto has_exponent = [&](std::size_t ahead) {
    return to_lower(peek(ahead)) == 'e' && is_digit(peek(ahead + (is_among(peek(ahead + 1), "+-") ? 2 : 1)));
  };
  at_ += sign;
  skip_while(is_digit);
  if (peek() == '.' && (is_digit(peek(1)) || has_exponent(1))) ++at_;
  skip_while(is_digit);
  if (has_exponent(0)) at_ += 2;
  skip_while(is_digit);
  token.kind = Number;
  token.text = text_.substr(token.where.offset, at_ - token.where.offset);
  return true;
}

bool Lexer::scan_range(Token& token) {
  if (!skip("{")) return false;
  const std::string_view inside = trim(skip_while([](char c) { return is_digit(c) || is_among(c, " ,*"); }));
  if (inside.empty() || !skip("}")) {
    at_ = token.where.offset;
    return false;
  }
  token.kind = Range;
  token.text = replace_all(inside, " ", "");
  return true;
}

// Empty, with nothing read, where `@` starts a reference.
std::string Lexer::scan_language() {
  if (peek() != '@' || !is_letter(peek(1))) return "";
  const std::size_t start = at_++;
  skip_while(is_name_character);
  const bool is_reference = peek() == ':';
  at_ = start;
  if (is_reference) return "";
  do {
    ++at_;
    skip_while([](char c) { return is_letter(c) || is_digit(c); });
  } while (peek() == '-' && (is_letter(peek(1)) || is_digit(peek(1))));
  return std::string(text_.substr(start + 1, at_ - start - 1));
}

bool Lexer::scan_code_point(std::string& text) {
  if (peek() != '\\' || to_lower(peek(1)) != 'u') return false;
  const std::size_t start = at_;
  const auto read_unit = [&] {
    const std::size_t size = peek(1) == 'u' ? 4 : 8;
    const std::string_view digits = text_.substr(at_ + 2, size);
    const std::optional<std::uint32_t> unit = parse_integer<std::uint32_t>(digits, 16);
    if (digits.size() < size || !unit) fail(at_, fmt::format("The escape needs {} hexadecimal digits.", size));
    at_ += 2 + size;
    return *unit;
  };
  std::uint32_t code = read_unit();
  if (code >> 10U == 0xD800U >> 10U && peek() == '\\' && peek(1) == 'u') {  // a pair, as JavaScript tools write
    const std::uint32_t low = read_unit();
    if (low >> 10U == 0xDC00U >> 10U) code = 0x10000U + ((code & 0x3FFU) << 10U) + (low & 0x3FFU);
  }
  if (code > 0x10FFFFU || (code >= 0xD800U && code <= 0xDFFFU)) fail(start, "The escape stands for no character.");
  append_code_point(text, code);
  return true;
}

}  // namespace coremodels::shex
