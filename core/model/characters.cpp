#include "core/model/characters.hpp"

#include <algorithm>

#include "core/model/regex.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels {
namespace {

constexpr CharacterRange kNoCharacters{0x10FFFF, 0};

void widen(CharacterRange& range, char32_t least, char32_t greatest) {
  range = {std::min(range.least, least), std::max(range.greatest, greatest)};
}

// Only a pattern that spans the whole text says anything of all its characters.
CharacterRange characters_matched_by(std::string_view pattern) {
  using enum regex::Token::Kind;
  constexpr char32_t kLastSpace = 0xFEFF;
  const std::vector<regex::Token> tokens = regex::scan(pattern);
  if (tokens.size() < 2 || tokens.front().text != "^" || tokens.back().text != "$") return {};
  CharacterRange range = kNoCharacters;
  int depth = 0;
  for (const regex::Token& token : tokens) {
    depth += token.opens_group() ? 1 : token.is(GroupEnd) ? -1 : 0;
    if (token.is(Character) && !token.is_surrogate()) {
      widen(range, token.code, token.code);
    } else if (token.is(Set) && is_lower(token.escaped())) {
      token.escaped() == 's' ? widen(range, '\t', kLastSpace) : widen(range, '0', 'z');
    } else if (token.is(Alternation) ? depth == 0
               : token.is(Class)     ? token.text != "["
                                     : token.kind <= Dot || token.is(OtherGroup) || token.is(Malformed)) {
      return {};
    }
  }
  return range;
}

CharacterRange characters_among(const Value& values) {
  CharacterRange range = kNoCharacters;
  for (const Value& value : values.items()) {
    for (const char32_t code : code_points(value.text())) widen(range, code, code);
  }
  return range;
}

}  // namespace

CharacterRange characters_allowed_by(const Facts& facts) {
  CharacterRange range;
  for (const Fact& fact : facts) {
    if (fact.feature != Feature::Pattern && fact.feature != Feature::AllowedValues) continue;
    const CharacterRange one =
        fact.feature == Feature::Pattern ? characters_matched_by(fact.value.text()) : characters_among(fact.value);
    range = {std::max(range.least, one.least), std::min(range.greatest, one.greatest)};
  }
  return range;
}

}  // namespace coremodels
