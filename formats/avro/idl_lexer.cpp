#include "formats/avro/idl_lexer.hpp"

#include <fmt/core.h>

#include "core/text/error.hpp"
#include "core/text/limits.hpp"
#include "core/text/number.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::avro {
namespace {

// The stars of a margin go, and so does the indent.
std::string doc_of(std::string_view comment) {
  std::vector<std::string> lines = lines_of(trim(comment));
  for (std::string& line : lines) {
    const std::string_view content = trim(line);
    line = std::string(trim(content.substr(content.starts_with('*') ? 1 : 0)));
  }
  return std::string(trim(join(lines, "\n")));
}

bool is_in_word(char letter) { return is_word_character(letter) || !is_ascii(letter) || is_among(letter, "`.-"); }

// `rest` starts behind the backslash, and loses the escape. These are Java's.
char32_t take_escape(std::string_view& rest) {
  constexpr std::string_view kLetters = "bfnrt";
  constexpr std::string_view kControls = "\b\f\n\r\t";
  const char mark = rest.front();
  const std::size_t octal = std::min({rest.find_first_not_of("01234567"), rest.size(), std::size_t{3}});
  const std::string_view digits = mark == 'u' ? rest.substr(1, 4) : rest.substr(0, octal);
  const std::optional<std::uint32_t> code = parse_integer<std::uint32_t>(digits, mark == 'u' ? 16 : 8);
  if (!is_ascii(mark)) return '\\';
  rest.remove_prefix(!code ? 1 : digits.size() + (mark == 'u' ? 1 : 0));
  return code.value_or(static_cast<char32_t>(is_among(mark, kLetters) ? kControls[kLetters.find(mark)] : mark));
}

}  // namespace

IdlLexer::Token IdlLexer::next() {
  Token token = std::move(token_);
  advance();
  return token;
}

bool IdlLexer::accept(std::string_view text) {
  if (token_.text != text) return false;
  advance();
  return true;
}

void IdlLexer::expect(std::string_view text) {
  if (!accept(text)) fail(fmt::format("'{}'", text));
}

void IdlLexer::fail(std::string_view expected) const {
  throw InputError(token_.where, fmt::format("Expected {} but found {}.", expected,
                                             token_.kind == Kind::End ? "the end of the file"
                                                                      : "'" + abbreviate(token_.text, 40) + "'"));
}

std::string IdlLexer::skip_space_and_comments() {
  std::string doc;
  while (at_ < text_.size()) {
    const std::string_view rest = text_.substr(at_);
    if (is_space(rest.front())) {
      ++at_;
    } else if (rest.starts_with("//")) {
      at_ = end_of_line(text_, at_);
    } else if (rest.starts_with("/*")) {
      const std::size_t end = rest.find("*/", 2);
      if (end == std::string_view::npos) throw InputError({&source_, at_}, "The comment is never closed.");
      if (rest.starts_with("/**") && end > 2) doc = doc_of(rest.substr(3, end - 3));
      at_ += end + 2;
    } else {
      break;
    }
  }
  return doc;
}

void IdlLexer::advance() {
  std::string doc = skip_space_and_comments();
  const std::size_t start = at_;
  Kind kind = Kind::End;
  if (at_ < text_.size() && text_[at_] == '"') {
    kind = Kind::String;
    for (++at_; at_ < text_.size() && text_[at_] != '"';) at_ += text_[at_] == '\\' ? 2U : 1U;
    if (at_++ >= text_.size()) throw InputError({&source_, start}, "The string is never closed.");
  } else if (at_ < text_.size() && (is_in_word(text_[at_]) || text_[at_] == '+')) {
    kind = is_digit(text_[at_]) || is_among(text_[at_], "+-.") ? Kind::Number : Kind::Word;
    for (++at_; at_ < text_.size() && (is_in_word(text_[at_]) || (kind == Kind::Number && text_[at_] == '+'));) ++at_;
  } else if (at_ < text_.size()) {
    kind = Kind::Symbol;
    ++at_;
  }
  token_ = {kind, text_.substr(start, at_ - start), {&source_, start}, std::move(doc)};
}

Value IdlLexer::name() {
  if (token_.kind != Kind::Word) fail("a name");
  const Token token = next();
  Value value = replace_all(token.text, "`", "");
  value.where = token.where;
  return value;
}

Value IdlLexer::number() {
  if (token_.text.ends_with("Infinity") || token_.text.ends_with("NaN"))
    return next().text;  // as JSON has to spell them
  const bool is_negative = token_.text.starts_with('-');
  std::string digits = lower_case(token_.text.substr(is_among(token_.text.front(), "+-") ? 1 : 0));
  const bool is_hex = digits.starts_with("0x");
  if (!digits.empty() && is_among(digits.back(), is_hex ? "l" : "lfd")) digits.pop_back();
  const auto whole = parse_integer<std::uint64_t>(digits.substr(is_hex ? 2 : 0), is_hex                    ? 16
                                                                                 : digits.starts_with('0') ? 8
                                                                                                           : 10);
  const std::optional<std::string> text =
      json_number((is_negative ? "-" : "") + (whole ? std::to_string(*whole) : digits));
  if (!text) fail("a number");
  advance();
  return Value::number(*text);
}

Value IdlLexer::string() {
  constexpr char32_t kHigh = 0xD800;
  constexpr char32_t kLow = 0xDC00;
  const Token token = next();
  std::string text;
  for (std::string_view rest = token.text.substr(1, token.text.size() - 2); !rest.empty();) {
    const char letter = rest.front();
    rest.remove_prefix(1);
    if (letter != '\\' || rest.empty()) {
      text += letter;
      continue;
    }
    char32_t code = take_escape(rest);
    if (code >= kHigh && code < kLow && rest.starts_with("\\u")) {
      rest.remove_prefix(1);
      code = 0x10000 + ((code - kHigh) << 10U) + (take_escape(rest) & 0x3FFU);
    }
    if (code >= kHigh && code < 0xE000) throw InputError(token.where, "The string holds half of a surrogate pair.");
    append_code_point(text, code);
  }
  return text;
}

Value IdlLexer::json() {
  const Span where = token_.where;
  const DepthGuard guard(depth_, where);
  Value value;
  if (accept("[")) {
    for (value = Value::array(); !accept("]"); value.push(json())) {
      if (!value.items().empty()) expect(",");
    }
  } else if (accept("{")) {
    for (value = Value::object(); !accept("}");) {
      if (!value.members().empty()) expect(",");
      const Span key_where = token_.where;
      if (token_.kind != Kind::String) fail("a key in quotes");
      std::string key = string().text();
      expect(":");
      value.edit_members().push_back({std::move(key), json(), key_where});
    }
    keep_last_of_repeated_keys(value, nullptr);
  } else if (token_.kind == Kind::String) {
    value = string();
  } else if (token_.kind == Kind::Number || is_one_of(token_.text, {"NaN", "Infinity"})) {
    value = number();
  } else if (is_one_of(token_.text, {"true", "false"})) {
    value = next().text == "true";
  } else if (!accept("null")) {
    fail("a value");
  }
  value.where = where;
  return value;
}

}  // namespace coremodels::avro
