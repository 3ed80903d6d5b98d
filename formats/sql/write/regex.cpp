#include "core/model/regex.hpp"

#include "formats/sql/regex_characters.hpp"
#include "formats/sql/write/clauses.hpp"

namespace coremodels::sql {
namespace {

using regex::Token;
using enum Token::Kind;
using Spelling = std::optional<std::string>;

// The servers' own \d and \w take the digits and letters of every script, and their \s lacks some spaces.
Spelling set(const std::vector<Token>& tokens, std::size_t at, const Regex& engine) {
  const Token& token = tokens[at];
  const char letter = to_lower(token.escaped());
  const auto is_opposite = [&](const Token& other) {
    return other.is(Set) && other.text != token.text && to_lower(other.escaped()) == letter;
  };
  // Together they are any character, in every engine.
  if (token.in_class && (is_opposite(tokens[at - 1]) || is_opposite(tokens[at + 1]))) return std::string(token.text);
  std::string members = letter == 's' ? regex_spaces(engine) : letter == 'd' ? "0-9" : "A-Za-z0-9_";
  if (!token.in_class) return (is_upper(token.escaped()) ? "[^" : "[") + members + "]";
  if (!is_upper(token.escaped())) return members;
  return letter == 's' ? regex_all_but_spaces(engine) : Spelling();
}

Spelling spelling_of(const std::vector<Token>& tokens, std::size_t at, const Regex& engine) {
  const Token& token = tokens[at];
  std::string text(token.text);
  const std::string_view in_class = engine.nests_classes ? "\\[]^-&:{}$" : "\\[]^-";
  switch (token.kind) {
    case Character:
      if (token.in_class && text == "-" && tokens[at + 1].is(Set) && tokens[at - 1].is(Character) &&
          !tokens[at - 2].is(Token::Kind::Range))
        return {};
      return token.is_surrogate() ? Spelling()
                                  : regex_character(token.code, token.in_class ? in_class : "\\^$.|?*+()[]{}", engine);
    case Set: return set(tokens, at, engine);
    case Dot: return "[^\\n\\r]";  // an engine's own may match line breaks
    case Anchor: return text == "$" ? std::string(engine.end) : text;
    case Quantifier: {
      const std::int64_t most = token.most.value_or(token.least);
      // Laziness does not change whether there is a match.
      return token.least <= most && most <= engine.most_repeats ? text.substr(0, text.size() - (token.is_lazy ? 1 : 0))
                                                                : Spelling();
    }
    case NamedGroup: return "(";
    case LookAround: return (text[2] == '<' ? engine.looks_behind : engine.looks_ahead) ? text : Spelling();
    case Token::Kind::Range: return tokens[at - 1].code <= tokens[at + 1].code ? text : Spelling();
    case ClassEnd: return tokens[at - 1].is(Class) ? Spelling() : text;
    case Alternation:
    case Group:
    case GroupEnd:
    case Class: return text;
    default: return {};
  }
}

// The most times that any part of a well-formed pattern is repeated, by the counts around it together.
std::int64_t most_repeats_in(const std::vector<Token>& tokens) {
  std::vector<std::int64_t> most{1};  // in each open group
  std::int64_t last = 1;
  for (const Token& token : tokens) {
    if (token.opens_group()) most.push_back(1);
    if (token.is(Quantifier)) {
      last = std::min<std::int64_t>(last * std::max<std::int64_t>(token.most.value_or(token.least), 1), INT32_MAX);
    } else {
      last = token.is(GroupEnd) ? most.back() : 1;
    }
    if (token.is(GroupEnd)) most.pop_back();
    most.back() = std::max(most.back(), last);
  }
  return most.front();
}

}  // namespace

std::optional<std::string> translate_pattern(std::string_view pattern, const Regex& engine) {
  constexpr std::size_t kDeepest = 50;
  const std::vector<Token> tokens = regex::scan(pattern);
  std::string translated;
  std::vector<bool> groups;  // those that are open: whether each may be repeated
  bool is_repeatable = false;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    const Spelling spelling = spelling_of(tokens, at, engine);
    if (token.opens_group()) groups.push_back(!token.is(LookAround));
    if (!spelling || groups.size() >= kDeepest || (token.is(GroupEnd) && groups.empty()) ||
        (token.is(Quantifier) && !is_repeatable))
      return std::nullopt;
    translated += *spelling;
    is_repeatable = token.is(GroupEnd) ? groups.back()
                                       : token.is(Character) || token.is(Set) || token.is(Dot) || token.is(ClassEnd);
    if (token.is(GroupEnd)) groups.pop_back();
  }
  if (engine.multiplies_repeats && groups.empty() && most_repeats_in(tokens) > engine.most_repeats) return std::nullopt;
  return groups.empty() ? std::optional(translated.empty() ? "^" : translated) : std::nullopt;
}

}  // namespace coremodels::sql
