#include "core/model/regex.hpp"
#include "core/text/unicode.hpp"
#include "formats/sql/read/values.hpp"
#include "formats/sql/regex_characters.hpp"

namespace coremodels::sql {
namespace {

using Spelling = std::optional<std::string>;

bool is_syntax(char c) { return is_among(c, "^$\\.*+?()[]{}|/"); }

Spelling escape(const regex::Token& token, const Regex& engine) {
  const char letter = token.escaped();
  if (!token.in_class && is_among(letter, "AzZy")) return letter == 'A' ? "^" : letter == 'y' ? "\\b" : "$";
  if (letter == 'U' && token.code > 0xFFFF && token.code <= kLastCharacter) {
    std::string character;
    append_code_point(character, token.code);
    return character;
  }
  if (is_letter(letter) || is_digit(letter))
    return is_among(letter, engine.escapes) ? Spelling(token.text) : std::nullopt;
  return std::string(token.text.substr(is_syntax(letter) || (token.in_class && letter == '-') ? 0 : 1));
}

// The classes that the writer makes of \s and \S are those again.
std::string with_space_sets(std::string_view regex, const Regex& engine) {
  const std::string spaces = regex_spaces(engine);
  std::string text = replace_all(regex, regex_all_but_spaces(engine), "\\S");
  text = replace_all(replace_all(text, "[^" + spaces + "]", "\\S"), "[" + spaces + "]", "\\s");
  return replace_all(text, spaces, "\\s");
}

// `rest` starts with the token.
Spelling spelling_of(const regex::Token& token, std::string_view rest, const Regex& engine) {
  using enum regex::Token::Kind;
  if (token.escaped() != '\0') return escape(token, engine);
  if (token.text == "[:digit:]") return "0-9";
  if (token.text == "[:xdigit:]") return "0-9A-Fa-f";
  if (token.text == "[:space:]") return "\\s";
  const bool is_possessive = (token.is(Quantifier) && rest.substr(token.text.size()).starts_with('+')) ||
                             (!token.in_class && is_one_of(rest.substr(0, 2), {"**", "}+"}));
  const bool is_set = token.in_class && matches_any(rest, engine.nests_classes ? "[*|&&*" : "[:*|[.*|[=*");
  if (is_possessive || is_set || token.is(OtherGroup) || token.is(Malformed)) return std::nullopt;
  return std::string(token.in_class && token.text == "]" ? "\\]" : token.text);
}

}  // namespace

std::optional<std::string> pattern_of_regex(std::string_view spelled, const Dialect& dialect) {
  const std::string text = with_space_sets(spelled, dialect.regex);
  const std::string_view regex = text;
  constexpr std::string_view kDot = "[^\\n\\r]";
  std::string pattern;
  std::size_t done = 0;
  for (const regex::Token& token : regex::scan(regex, regex::Syntax::Posix)) {
    const auto at = static_cast<std::size_t>(token.text.data() - regex.data());
    if (at < done) continue;
    const bool is_dot = !token.in_class && regex.substr(at).starts_with(kDot);
    const Spelling spelling = is_dot ? "." : spelling_of(token, regex.substr(at), dialect.regex);
    if (!spelling) return std::nullopt;
    pattern += *spelling;
    done = at + (is_dot ? kDot : token.text).size();
  }
  return pattern;
}

std::optional<std::string> pattern_of_like(std::string_view like, const Dialect& dialect) {
  const bool is_open_before = like.starts_with('%');
  const bool is_open_after = like.size() > 1 && like.ends_with('%');
  if (like.find('\\') != std::string_view::npos) return std::nullopt;
  like = like.substr(is_open_before ? 1 : 0);
  like.remove_suffix(is_open_after ? 1 : 0);
  std::string pattern = is_open_before ? "" : "^";
  bool in_class = false;
  for (const char c : like) {
    if (in_class || (c == '[' && dialect.has(Syntax::LikeClasses))) {
      in_class = c != ']';
      pattern += c;
    } else if (c == '%' || c == '_') {
      pattern += c == '%' ? "[\\s\\S]*" : "[\\s\\S]";
    } else {
      pattern.append(is_syntax(c) ? "\\" : "").push_back(c);
    }
  }
  if (in_class) return std::nullopt;
  return is_open_after ? pattern : pattern + "$";
}

bool is_blind_to_case(std::string_view pattern) {
  std::string rest(pattern);
  for (const std::string_view both :
       {"A-Za-z", "a-zA-Z", "A-Fa-f", "a-fA-F", "\\d", "\\D", "\\w", "\\W", "\\s", "\\S"}) {
    rest = replace_all(rest, both, "");
  }
  return std::none_of(rest.begin(), rest.end(), [](char c) { return is_letter(c) || !is_ascii(c); });
}

}  // namespace coremodels::sql
