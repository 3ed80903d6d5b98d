#include "core/model/regex.hpp"

#include "core/text/number.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::regex {
namespace {

using enum Token::Kind;

// The size of `text` up to and with the first of `marks`, if that is the first one listed; or else 0.
std::size_t size_through(std::string_view text, std::size_t from, std::string_view marks) {
  const std::size_t end = text.find_first_of(marks, from);
  return end != std::string_view::npos && text[end] == marks[0] ? end + 1 : 0;
}

Token character(std::string_view text, std::size_t from) {
  const std::string_view own = first_characters(text.substr(from), 1);
  return {.text = text.substr(0, from + own.size()), .code = code_points(own)[0]};
}

Token escape(std::string_view text, Syntax syntax) {
  if (text.size() == 1) return {Malformed, text};
  const char letter = text[1];
  if (!is_letter(letter) && !is_digit(letter)) return character(text, 1);
  if (is_among(letter, "dDsSwW")) return {Set, text.substr(0, 2)};
  if (const std::size_t control = std::string_view("tnvfr").find(letter); control != std::string_view::npos)
    return {.text = text.substr(0, 2), .code = static_cast<char32_t>('\t' + control)};
  const std::size_t braced = is_among(letter, "pPu") && text.substr(2, 1) == "{" ? size_through(text, 3, "}\\") : 0;
  if (braced > 0) return {letter == 'u' ? OtherEscape : Property, text.substr(0, braced)};
  const std::size_t digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' && syntax == Syntax::Posix ? 8 : 0;
  const auto code = text.size() >= 2 + digits ? parse_integer<std::uint32_t>(text.substr(2, digits), 16) : std::nullopt;
  return code ? Token{.text = text.substr(0, 2 + digits), .code = *code} : Token{OtherEscape, text.substr(0, 2)};
}

Token group(std::string_view text) {
  for (const std::string_view look : {"(?=", "(?!", "(?<=", "(?<!"}) {
    if (text.starts_with(look)) return {LookAround, text.substr(0, look.size())};
  }
  if (const std::size_t size = text.starts_with("(?<") ? size_through(text, 3, ">(") : 0; size > 4)
    return {NamedGroup, text.substr(0, size)};
  if (text.starts_with("(?:")) return {Group, text.substr(0, 3)};
  if (!text.starts_with("(?")) return {Group, text.substr(0, 1)};
  return {OtherGroup, text.substr(0, text.starts_with("(?P<") ? 4 : 2)};
}

// A brace that starts no count is a character.
Token quantifier(std::string_view text) {
  Token token{.kind = Quantifier, .least = text[0] == '+' ? 1 : 0};
  if (text[0] == '?') token.most = 1;
  std::size_t size = 1;
  const auto take_count = [&]() -> std::optional<std::int64_t> {
    const std::size_t start = size;
    while (size < text.size() && is_digit(text[size])) ++size;
    if (size == start) return std::nullopt;
    return parse_integer(text.substr(start, size - start)).value_or(INT64_MAX);
  };
  const auto take = [&](std::string_view mark) {
    const bool is_next = text.substr(size, 1) == mark;
    size += is_next ? 1 : 0;
    return is_next;
  };
  if (text[0] == '{') {
    const std::optional<std::int64_t> least = take_count();
    token.most = take(",") ? take_count() : least;
    if (!least || !take("}")) return character(text, 0);
    token.least = *least;
  }
  token.is_lazy = take("?");
  token.text = text.substr(0, size);
  return token;
}

Token outside_class(std::string_view text) {
  if (is_among(text[0], "*+?{")) return quantifier(text);
  switch (text[0]) {
    case '(': return group(text);
    case ')': return {GroupEnd, text.substr(0, 1)};
    case '[': return {Class, text.substr(0, text.starts_with("[^") ? 2 : 1)};
    case '.': return {Dot, text.substr(0, 1)};
    case '|': return {Alternation, text.substr(0, 1)};
    default: return is_among(text[0], "^$") ? Token{Anchor, text.substr(0, 1)} : character(text, 0);
  }
}

Token inside_class(std::string_view text, Syntax syntax, bool is_first) {
  constexpr std::size_t kLongestNamedSet = 12;
  if (text[0] == ']' && (!is_first || syntax != Syntax::Posix)) return {ClassEnd, text.substr(0, 1)};
  const std::size_t end = text.starts_with("[:") ? text.substr(0, kLongestNamedSet).find(":]") : std::string_view::npos;
  if (syntax != Syntax::Ecma && end != std::string_view::npos) return {NamedSet, text.substr(0, end + 2)};
  return character(text, 0);
}

void mark_ranges(std::vector<Token>& tokens) {
  const auto is_end = [&](std::size_t at) { return tokens[at].is(Character) || tokens[at].is(OtherEscape); };
  for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
    if (!tokens[at].in_class || tokens[at].text != "-" || !is_end(at - 1) || !is_end(at + 1)) continue;
    tokens[at].kind = Range;
    at += 2;  // the end of one range starts no other
  }
}

}  // namespace

std::vector<Token> scan(std::string_view pattern, Syntax syntax) {
  std::vector<Token> tokens;
  bool in_class = false;
  for (; !pattern.empty(); pattern.remove_prefix(tokens.back().text.size())) {
    Token token = pattern[0] == '\\' ? escape(pattern, syntax)
                  : in_class         ? inside_class(pattern, syntax, tokens.back().is(Class))
                                     : outside_class(pattern);
    token.in_class = in_class && !token.is(ClassEnd);
    in_class = token.in_class || token.is(Class);
    tokens.push_back(token);
  }
  if (in_class) tokens.push_back({Malformed, pattern});
  mark_ranges(tokens);
  return tokens;
}

}  // namespace coremodels::regex
