#include "formats/sql/read/expression.hpp"

#include <array>

#include "core/text/number.hpp"
#include "core/text/strings.hpp"

namespace coremodels::sql {
namespace {

// Nothing deeper is a rule that the model could state.
constexpr int kDeepest = 64;

enum Level : std::uint8_t { Or, And, Not, Comparison, Other, Sum, Product, Sign };

std::optional<Level> level_of(const Cursor& cursor) {
  const Token& token = cursor.peek();
  if (token.is("or|and")) return token.is("or") ? Or : And;
  if (token.is("=|<>|!=|<|<=|>|>=|is|in|between|like|ilike|regexp|rlike") ||
      cursor.at("not in|between|like|ilike|regexp|rlike")) {
    return Comparison;
  }
  if (token.is("+|-")) return Sum;
  if (token.is("*|/|%|mod")) return Product;
  return cursor.at("at time zone") || (token.is(Token::Kind::Symbol) && !token.is(",|(|)|[|]|.")) ? std::optional(Other)
                                                                                                  : std::nullopt;
}

class Parser {
 public:
  Parser(Cursor& cursor, int depth, bool is_enclosed) : cursor_(cursor), depth_(depth), is_enclosed_(is_enclosed) {}

  // Opaque unless the whole is understood.
  static Expression whole(Cursor cursor, int depth) {
    const Tokens tokens = Cursor(cursor).take_rest();
    if (depth < kDeepest && !tokens.empty()) {
      Parser parser(cursor, depth + 1, true);
      Expression expression = parser.binary(Or);
      if (cursor.is_done() && !parser.has_failed_) return expression;
    }
    return {.tokens = tokens};
  }

  Expression binary(Level least) {
    const std::size_t start = cursor_.mark();
    const int depth = depth_;
    Expression left = unary();
    for (auto level = level_of(cursor_); level && *level >= least && deepen(); level = level_of(cursor_)) {
      left = *level == Comparison ? comparison(std::move(left)) : chain(std::move(left), *level);
      left.tokens = cursor_.since(start);
    }
    depth_ = depth;
    return left;
  }

  bool has_failed() const { return has_failed_; }

 private:
  bool deepen() {
    has_failed_ |= ++depth_ > 2 * kDeepest;
    return !has_failed_;
  }

  static Expression node(Expression::Kind kind, std::string text, Expression first) {
    Expression made{kind, std::move(text)};
    made.parts.push_back(std::move(first));
    return made;
  }

  // Operands that one operator joins are parts of one node, so that a long sum is not a deep tree.
  Expression chain(Expression left, Level level) {
    const std::string name = cursor_.accept("at time zone") ? "at time zone" : lower_case(cursor_.skip().text);
    Expression made = node(Expression::Kind::Operator, name, std::move(left));
    do {
      made.parts.push_back(binary(static_cast<Level>(level + 1)));
    } while (!has_failed_ && (cursor_.accept(name) || (name == "||" && cursor_.peek().text == name && skip())));
    return made;
  }

  bool skip() { return !cursor_.skip().is(Token::Kind::End); }

  Expression comparison(Expression left) {
    std::string name = cursor_.accept("not") ? "not " : "";
    name += lower_case(cursor_.skip().text);
    Expression made = node(Expression::Kind::Operator, name == "!=" ? "<>" : name, std::move(left));
    if (name == "is") {
      made.text = cursor_.accept("not") ? "is not " : "is ";
      const bool compares = cursor_.accept("distinct from");
      has_failed_ |= !compares && !cursor_.at("null|true|false|unknown");
      if (!has_failed_) made.text += compares ? "distinct from" : lower_case(cursor_.skip().text);
      if (compares) made.parts.push_back(binary(Other));
    } else if (name.ends_with("in") && cursor_.at("()")) {
      add_items(made);
    } else {
      made.parts.push_back(binary(Other));
      if (name.ends_with("between") && cursor_.accept("and")) made.parts.push_back(binary(Other));
    }
    return made;
  }

  void add_items(Expression& made) {
    for (const Cursor& item : cursor_.group().items()) made.parts.push_back(whole(item, depth_));
  }

  Expression unary() {
    const std::size_t start = cursor_.mark();
    if (!deepen()) return {};
    if (!cursor_.at("-|+") && !(is_enclosed_ && cursor_.at("not"))) return postfix();
    const std::string name = lower_case(cursor_.skip().text);
    Expression made = binary(name == "not" ? Not : Sign);
    if (made.is(Expression::Kind::Number) && name != "not" && !made.text.starts_with('-')) {
      made.text.insert(0, name == "-" ? "-" : "");
    } else {
      made = node(Expression::Kind::Operator, name, std::move(made));
    }
    made.tokens = cursor_.since(start);
    return made;
  }

  Expression postfix() {
    const std::size_t start = cursor_.mark();
    Expression made = primary();
    if (made.tokens.empty()) made.tokens = cursor_.since(start);
    while (!has_failed_) {
      if (cursor_.accept("::")) {
        made = node(Expression::Kind::Cast, spelling_of(take_type(cursor_)), std::move(made));
      } else if (is_enclosed_ && cursor_.accept("collate @")) {
        made = node(Expression::Kind::Operator, "collate", std::move(made));
      } else if (cursor_.accept(". @") || cursor_.accept("()") || (cursor_.at("[") && skip())) {
        made = {};  // a field, a method or an item
      } else {
        break;
      }
      made.tokens = cursor_.since(start);
      deepen();
    }
    return made;
  }

  Expression primary() {
    const Token& token = cursor_.peek();
    if (token.is(Token::Kind::Text)) return {Expression::Kind::Text, cursor_.text()};
    if (token.is(Token::Kind::Number)) return {Expression::Kind::Number, json_number(cursor_.skip().text).value()};
    if (token.is(Token::Kind::Bits)) return {Expression::Kind::Bits, lower_case(cursor_.skip().text)};
    if (token.is("(")) return whole(cursor_.group(), depth_);
    if (token.is("[") && cursor_.dialect().nests()) return list();
    if (token.is("{") && token.width > 1 && skip()) return {};
    if (cursor_.accept("null")) return {Expression::Kind::Null};
    if (token.is("true|false")) return {Expression::Kind::Boolean, lower_case(cursor_.skip().text)};
    if (cursor_.accept("case")) return case_expression();
    if (cursor_.accept("next value for @")) return {Expression::Kind::Call, "nextval", {Expression{}}};
    if (token.is_name() && !token.is("not|constraint|primary|unique|check|references")) return named();
    has_failed_ = true;
    return {};
  }

  Expression list() {
    Expression made{Expression::Kind::Call, "array"};
    add_items(made);
    return made;
  }

  Expression named() {
    // MAP {1: 2}, ARRAY<INT64>[1]
    if (cursor_.at("@ {|<") && cursor_.peek(1).width > 1 && skip() && skip())
      return cursor_.at("[") ? list() : Expression{};
    if (cursor_.dialect().nests() && cursor_.accept("interval @ year|month|week|day|hour|minute|second")) return {};
    if (cursor_.at("cast|try_cast|convert ()")) return conversion();
    if (cursor_.at("date|time|timestamp|timestamptz|interval|datetime|timestamp_ntz|numeric|bignumeric|json")) {
      Cursor typed = cursor_;
      const std::string type = spelling_of(take_type(typed));
      if (typed.peek().is(Token::Kind::Text)) {
        cursor_ = typed;
        std::string text = cursor_.text();
        if (cursor_.accept("year|month|day|hour|minute|second")) return {};
        return node(Expression::Kind::Cast, type, {Expression::Kind::Text, std::move(text)});
      }
    }
    Expression made{Expression::Kind::Name, cursor_.dotted_name().back()};
    if (!cursor_.at("(") && !(cursor_.at("[") && lower_case(made.text) == "array")) return made;
    made = {Expression::Kind::Call, lower_case(made.text)};
    add_items(made);
    return made;
  }

  Expression conversion() {
    const bool is_cast = !cursor_.skip().is("convert");
    Cursor inside = cursor_.group();
    Tokens value = inside.take_until(is_cast ? "as" : ",");
    inside.skip();
    Tokens type = inside.take_until(",");
    if (!is_cast && cursor_.grammar().has(Syntax::ConvertTypeFirst)) std::swap(value, type);
    if (type.empty() || value.empty()) return {};
    return node(Expression::Kind::Cast, spelling_of(type),
                whole({value, cursor_.grammar(), value.back().where}, depth_));
  }

  Expression case_expression() {
    Expression made{Expression::Kind::Case};
    Cursor attempt = cursor_;
    Parser parser(attempt, depth_, true);
    for (const std::string_view word : {"when", "then", "else"}) {
      if (attempt.accept(word)) made.parts.push_back(parser.binary(Or));
    }
    const bool is_simple = made.parts.size() == 3 && !parser.has_failed_ && attempt.at("end");
    for (int open = 1; open > 0 && !cursor_.is_done();) {
      const Token& token = cursor_.skip();
      open += token.is("case") ? 1 : token.is("end") ? -1 : 0;
    }
    return is_simple ? made : Expression{};
  }

  Cursor& cursor_;
  int depth_;
  bool is_enclosed_;  // nothing can follow the expression, so NOT and COLLATE are part of it
  bool has_failed_ = false;
};

constexpr auto kTypeModifiers = std::to_array<std::string_view>({
    "()",
    "precision|varying|unsigned|signed|zerofill|array",
    "with|without time zone",
    "with local time zone",
    "large object",
});

}  // namespace

bool Expression::is_call(std::initializer_list<std::string_view> names, std::size_t arguments) const {
  return kind == Expression::Kind::Call && parts.size() == arguments && is_one_of(text, names);
}

Expression parse_expression(Tokens tokens, const Grammar& grammar) {
  return Parser::whole({tokens, grammar, tokens.empty() ? Span{} : tokens.back().where}, 0);
}

Tokens take_value(Cursor& cursor) {
  const std::size_t start = cursor.mark();
  Parser parser(cursor, 0, false);
  do {
    parser.binary(Other);
  } while (cursor.grammar().has(Syntax::BareComparisons) && cursor.accept("=|<>|!=|<|<=|>|>="));
  if (parser.has_failed()) cursor.refuse("a value");
  return cursor.since(start);
}

Tokens take_type(Cursor& cursor) {
  const std::size_t start = cursor.mark();
  constexpr std::string_view kKeywords = "not|null|default|primary|unique|check|references|constraint";
  if (cursor.grammar().has(Syntax::FreeTypeNames)) {
    while (cursor.peek().is_name() && !cursor.at(kKeywords) && !cursor.at("collate|as|generated")) cursor.skip();
    if (cursor.mark() > start) cursor.accept("()");
    return cursor.since(start);
  }
  if (cursor.at(kKeywords) || !cursor.peek().is_name()) cursor.refuse("a type");
  const bool is_interval = cursor.at("interval");
  if (!cursor.accept("national|long|nchar char|character|varchar|varbinary|text")) cursor.accept("@");
  if (cursor.at("<") && cursor.peek().width > 1) cursor.skip();
  if (cursor.grammar().has(Lexeme::AngleTypes)) cursor.accept("<>");
  while (cursor.accept_any(kTypeModifiers) || (is_interval && cursor.accept("year|month|day|hour|minute|second|to")) ||
         cursor.at("[")) {
    while (cursor.at("[")) cursor.skip();
  }
  return cursor.since(start);
}

const Expression& bare(const Expression& expression) {
  const bool is_wrapped = expression.is(Expression::Kind::Cast) || expression.is_operator("collate", 1);
  return is_wrapped ? bare(expression.parts.front()) : expression;
}

}  // namespace coremodels::sql
