#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

// The one scanner of regular expressions. A format translates a pattern by respelling its tokens.
namespace coremodels::regex {

enum class Syntax : std::uint8_t {
  Ecma,   // ECMA-262, as the model has it; XSD's and Python's are scanned alike
  Pcre,   // with named sets
  Posix,  // with named sets and `\U0001F600`; a `]` that is first in a class is a member
};

struct Token {
  enum class Kind : std::uint8_t {
    Character,    // a, \., \n, \x41, \u0041: see `code`. A surrogate pair is two
    Set,          // \d, \s, \w and their capitals
    Property,     // \p{L}, \P{L}
    NamedSet,     // [:digit:], within a class
    OtherEscape,  // \b, \1, \k, \A, \u{41}, \x with no digits
    Dot,
    Anchor,       // ^, $
    Alternation,  // |
    Quantifier,   // *, +?, {2,5}: see `least`, `most` and `is_lazy`
    Group,        // (, (?:
    NamedGroup,   // (?<name>
    LookAround,   // (?=, (?!, (?<=, (?<!
    OtherGroup,   // (?P< and any other (?
    GroupEnd,
    Class,  // [, [^
    Range,  // a hyphen between two characters of a class; any other is a Character
    ClassEnd,
    Malformed,  // a backslash at the end; or, with no text, the end of a class that is not closed
  };

  bool is(Kind wanted) const { return kind == wanted; }
  bool opens_group() const { return kind >= Kind::Group && kind <= Kind::OtherGroup; }
  bool is_surrogate() const { return code >= 0xD800 && code <= 0xDFFF; }
  // What follows the backslash of an escape, or else NUL.
  char escaped() const { return text.size() > 1 && text[0] == '\\' ? text[1] : '\0'; }

  Kind kind = Kind::Character;
  std::string_view text{};  // the texts of all the tokens make up the pattern
  bool in_class = false;    // between the brackets
  bool is_lazy = false;
  char32_t code = 0;
  std::int64_t least = 0;  // a count that is too large for this is the largest
  std::optional<std::int64_t> most{};
};

// It refuses nothing: whether groups are balanced, and what may be repeated, is for the caller to judge.
std::vector<Token> scan(std::string_view pattern, Syntax syntax = Syntax::Ecma);

}  // namespace coremodels::regex
