#pragma once

#include <string>
#include <vector>

#include "formats/sql/read/cursor.hpp"

namespace coremodels::sql {

struct Expression {
  enum class Kind : std::uint8_t {
    Opaque,  // well formed as far as can be seen, and not understood
    Name,    // text: the name
    Text,    // text: what it says
    Number,  // text: as JSON
    Bits,    // text: as spelled
    Null,
    Boolean,   // text: `true` or `false`
    Call,      // text: the function, in lower case; also `array`, `any` and `all`
    Operator,  // text: in lower case, as `>=`, `not in` or `is null`
    Cast,      // text: the type
    Case,      // parts: the test, the result, the other result
  };

  bool is(Kind wanted) const { return kind == wanted; }
  bool is_operator(std::string_view name, std::size_t operands) const {
    return kind == Kind::Operator && text == name && parts.size() == operands;
  }
  bool is_call(std::initializer_list<std::string_view> names, std::size_t arguments) const;

  Kind kind = Kind::Opaque;
  std::string text{};
  std::vector<Expression> parts{};
  Tokens tokens{};  // without the parentheses around the whole
};

// All of the tokens as one expression.
Expression parse_expression(Tokens tokens, const Grammar& grammar);
// Passes a value that stands in no parentheses, as after DEFAULT. It ends before any keyword.
Tokens take_value(Cursor& cursor);
// Passes a type's name, with its arguments, modifiers and array brackets.
Tokens take_type(Cursor& cursor);

// The expression inside any casts and collations.
const Expression& bare(const Expression& expression);

}  // namespace coremodels::sql
