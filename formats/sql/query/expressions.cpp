// Expressions. Which operator binds first changes neither their origins nor whether they are tests, so a run of
// operators is read flat.
#include "core/text/limits.hpp"
#include "formats/sql/query/binder.hpp"
#include "formats/sql/read/expression.hpp"

namespace coremodels::sql::query {
namespace {

using Kind = Token::Kind;

constexpr std::string_view kUnits =
    "year|quarter|month|week|day|hour|minute|second|millisecond|microsecond|years|months|weeks|days|hours|minutes|"
    "seconds|year_month|day_hour|day_minute|day_second|hour_minute|hour_second|minute_second";
constexpr std::string_view kMatches = "in|between|like|ilike|rlike|regexp|glob|overlaps";

// From the one that binds closest to the one that decides the type of the whole.
enum class Operator : std::uint8_t { None, Collation, Concatenation, Other, Test };

bool is_operator_symbol(const Token& token) { return token.is(Kind::Symbol) && !is_among(token.text[0], ",()[]{};.:"); }

// The lexer gives an operator that it does not know a symbol at a time.
Operator accept_symbols(Cursor& cursor) {
  std::string spelled(cursor.skip().text);
  while (is_operator_symbol(cursor.peek()) && !cursor.peek().follows_space && !cursor.peek().is("-|+|@"))
    spelled += cursor.skip().text;
  if (spelled == "||") return Operator::Concatenation;
  return is_one_of(spelled, {"=", "==", "<>", "!=", "<", "<=", ">", ">=", "<=>"}) ? Operator::Test : Operator::Other;
}

// `has_operand` says whether one follows it.
Operator accept_operator(Cursor& cursor, bool& has_operand) {
  const Token& token = cursor.peek();
  has_operand = true;
  if (is_operator_symbol(token)) return accept_symbols(cursor);
  if (!token.is(Kind::Word) || token.is("as|from|then|when|else|end")) return Operator::None;
  if (cursor.accept("and|or|xor") || cursor.accept("similar to") || cursor.accept("not similar to") ||
      cursor.accept("member of") || cursor.accept("sounds like") || cursor.accept("global in") ||
      cursor.accept(kMatches))
    return Operator::Test;
  if (token.is("not") && cursor.peek(1).is(kMatches) && cursor.accept("not @")) return Operator::Test;
  if (cursor.accept("is")) {
    cursor.accept("not");
    const bool is_json = cursor.accept("json");
    if (is_json && (cursor.accept("value|scalar|array|object") || cursor.at("with|without")))
      cursor.accept("with|without unique keys");
    has_operand = !is_json && (cursor.accept("distinct from") || !cursor.accept("null|true|false|unknown"));
    return Operator::Test;
  }
  if (cursor.accept("at time zone") || cursor.accept("operator ()")) return Operator::Other;
  const Token& next = cursor.peek(1);
  if (!next.is(Kind::End) && !next.is(",|from") && cursor.accept("div|mod|escape")) return Operator::Other;
  has_operand = false;
  if (cursor.accept("isnull|notnull")) return Operator::Test;
  return cursor.accept("collate @") ? Operator::Collation : Operator::None;
}

Term literal(std::string_view type) { return {{.type = std::string(type)}, Term::Form::Literal}; }

Term named(std::string_view name, std::string_view type = "") {
  return {{std::string(name), std::string(type)}, Term::Form::Computed, Term::Naming::ByFunction};
}

// `ARRAY<STRUCT<a INT64>>`, from its first angle bracket.
void skip_angle_brackets(Cursor& cursor) {
  int open = 0;
  do {
    if (cursor.is_done()) cursor.refuse("'>'");
    const Token& token = cursor.skip();
    if (token.is(Kind::Symbol))
      open += static_cast<int>(std::ranges::count(token.text, '<') - std::ranges::count(token.text, '>'));
  } while (open > 0);
}

bool at_interval(const Cursor& cursor) {
  const Token& next = cursor.peek(1);
  if (next.is(Kind::Text) || next.is(Kind::Number) || next.is("(")) return true;
  return !next.is("as|from|,|and|or|when|then|else|end|is|in") &&
         (cursor.at("interval -|+ @ " + std::string(kUnits)) || cursor.at("interval @ " + std::string(kUnits)) ||
          cursor.at("interval @ ()") || (next.is_name() && is_operator_symbol(cursor.peek(2))));
}

}  // namespace

Term Binder::expression(Cursor& cursor, const Scope& scope) {
  Term term = operand(cursor, scope);
  Operator loosest = Operator::None;
  bool has_text = false;
  for (bool has_operand = false;;) {
    const Operator next = accept_operator(cursor, has_operand);
    if (next == Operator::None) break;
    loosest = std::max(loosest, next);
    if (!has_operand) continue;
    cursor.accept("symmetric");
    const Term other = operand(cursor, scope);
    spend(term.origins.size() / 64);
    add_origins(term.origins, other.origins);
    term.is_aggregate |= other.is_aggregate;
    has_text |= other.form == Term::Form::Literal && other.type == "text";
  }
  if (loosest <= Operator::Collation) return term;
  // Where double quotes hold a string, `||` may be OR.
  const bool joins_texts =
      loosest == Operator::Concatenation && has_text && !context_.grammar.has(Lexeme::DoubleQuotedStrings);
  term.make_computed(loosest == Operator::Test ? "boolean" : joins_texts ? "text" : "");
  term.name.clear();
  term.naming = Term::Naming::None;
  return term;
}

Term Binder::operand(Cursor& cursor, const Scope& scope) {
  bool has_prefix = false;
  bool is_negated = false;
  for (;; has_prefix = true) {
    const Token& token = cursor.peek();
    const bool is_parameter = token.is(Kind::Symbol) && is_among(token.text[0], "@:") && !cursor.peek(1).follows_space;
    if (is_parameter && cursor.peek(1).is_name()) {
      cursor.skip();
      dotted_name(cursor);
      return {};
    }
    const bool is_word = token.is("prior|connect_by_root|binary|approximate") && cursor.peek(1).is_name() &&
                         !cursor.peek(1).is("as|from|and|or|is|in|then|when|else|end|desc|asc");
    if (!is_operator_symbol(token) && !token.is("not") && !is_word) break;
    is_negated |= cursor.skip().is("not");
  }
  Term term = primary(cursor, scope);
  while (cursor.peek().is(Kind::Symbol) || cursor.peek().is(Kind::Number)) {
    if (!postfix(cursor, scope, term)) break;
  }
  if (!has_prefix || (term.form == Term::Form::Literal && !is_negated)) return term;
  term.make_computed(is_negated ? "boolean" : "");
  term.name.clear();
  term.naming = Term::Naming::None;
  return term;
}

void Binder::apply_cast(Tokens type, Term& term) {
  term.make_computed(spelling_of(type));
  term.cast = type;
  if (term.naming > Term::Naming::ByType || type.empty()) return;
  const std::string word = lower_case(type.front().text);
  term.naming = Term::Naming::ByType;
  term.name = is_one_of(word, {"int", "integer"}) ? "int4"
              : word == "bigint"                  ? "int8"
              : word == "boolean"                 ? "bool"
                                                  : word;
}

bool Binder::postfix(Cursor& cursor, const Scope& scope, Term& term) {
  const Token& token = cursor.peek();
  if (token.is(",")) return false;
  if (cursor.accept("::")) {
    const std::size_t start = cursor.mark();
    if (cursor.at("array|struct|map <")) {
      cursor.skip();
      skip_angle_brackets(cursor);
    } else {
      take_type(cursor);
    }
    apply_cast(cursor.since(start), term);
  } else if (token.is(".") && cursor.peek(1).is_name()) {
    cursor.skip();
    take_member(term, cursor.name());
  } else if (token.is("[|(")) {  // an item, or the arguments of a method
    if (!cursor.accept("( + )")) add_origins(term.origins, origins_in(cursor.group(), scope));
    term.make_computed();
  } else if (token.is(":") && !token.follows_space && !cursor.peek(1).follows_space &&
             cursor.peek(1).is_name()) {  // a path into JSON
    cursor.skip();
    cursor.skip();
    term.make_computed();
    term.naming = Term::Naming::None;
  } else if (token.is(Kind::Number) && token.text.starts_with('.') && !token.follows_space) {  // a place in a tuple
    cursor.skip();
    term.make_computed();
  } else {
    return false;
  }
  return true;
}

Term Binder::primary(Cursor& cursor, const Scope& scope) {
  const Token& token = cursor.peek();
  if (token.is(Kind::Text)) {
    cursor.skip();
    return literal("text");
  }
  if (token.is(Kind::Number)) return literal(std::ranges::all_of(cursor.skip().text, is_digit) ? "integer" : "numeric");
  if (token.is(Kind::Bits) || (token.is(Kind::Word) && is_digit(token.text[0]))) {
    cursor.skip();
    return {};
  }
  if (token.is(Kind::Symbol)) {
    if (token.is("{")) return braces(cursor, scope);
    if (token.is("(")) return enclosed(cursor.group(), scope);
    if (!token.is("[")) cursor.refuse("a value");
    return {{.origins = origins_in(cursor.group(), scope)}};
  }
  if (token.is(Kind::Word) && !cursor.peek(1).is(".")) {
    if (std::optional<Term> term = keyword_expression(cursor, scope)) return std::move(*term);
  }
  const Name title = dotted_name(cursor);
  if (!cursor.peek().is("(") || cursor.at("( + )")) return column(title, scope);
  Term term = call(cursor, lower_case(title.back()), scope);
  if (const std::optional<Term> object = title.size() > 1 ? listed_column(title[0], scope) : std::nullopt)
    add_origins(term.origins, object->origins);  // of a method
  return term;
}

Term Binder::enclosed(Cursor inside, const Scope& scope) {
  if (!starts_query(inside)) {
    std::vector<Term> items = arguments(inside, scope);
    if (items.size() == 1) return std::move(items.front());
    Term row = named("row");
    for (const Term& item : items) add_origins(row.origins, item.origins);
    return row;
  }
  const Relation relation = whole_query(inside, &scope);
  Term term = relation.columns().size() == 1 ? relation.columns().front() : Term();
  term.origins = whole_row(relation);
  add_origins(term.origins, relation.filters);
  term.form = Term::Form::Computed;
  term.naming = std::min(term.naming, Term::Naming::ByFunction);
  term.is_aggregate = false;
  return term;
}

// `{'a': x}`
Term Binder::braces(Cursor& cursor, const Scope& scope) {
  Term term;
  for (Cursor inside = cursor.group(); !inside.is_done(); inside.accept(",|:")) {
    inside.accept("@ :");
    add_origins(term.origins, expression(inside, scope).origins);
  }
  return term;
}

// `DATE '2031-01-31'`, or a string with a prefix that the lexer does not know.
std::optional<Term> Binder::typed_literal(Cursor& cursor) {
  const bool has_text = cursor.peek(1).is(Kind::Text);
  if (has_text && !cursor.peek(1).follows_space && cursor.peek().text.size() <= 2 && cursor.accept("@ @"))
    return Term();
  if (!cursor.at("time|timestamp with|without time zone") && !cursor.at("double precision") &&
      !(has_text && cursor.at("date|time|timestamp|timestamptz|datetime|numeric|bignumeric|decimal|json|uuid")))
    return std::nullopt;
  Term term;
  apply_cast(take_type(cursor), term);
  cursor.text();
  return term;
}

std::optional<Term> Binder::keyword_expression(Cursor& cursor, const Scope& scope) {
  const Token& token = cursor.peek();
  const Token& next = cursor.peek(1);
  if (token.is("select|from|where|when|then|else|union|and|or|as")) cursor.refuse("a value");
  if (token.is("case")) return case_expression(cursor, scope);
  if (cursor.accept("null")) return Term{{}, Term::Form::Null};
  if (cursor.accept("true|false")) return Term{{.type = "boolean"}};
  if (token.is("interval") && at_interval(cursor)) {
    const DepthGuard guard(depth_, cursor.skip().where);
    Term term = named("interval");
    term.origins = (next.is(Kind::Text) ? primary(cursor, scope) : expression(cursor, scope)).origins;
    if (cursor.accept(kUnits) && cursor.accept("to")) cursor.skip();
    return term;
  }
  if (token.is("array|struct|map") && (next.is("[|{") || (next.is("<") && !next.follows_space))) {
    Term term = named(lower_case(cursor.skip().text));
    if (next.is("<")) skip_angle_brackets(cursor);
    term.origins = cursor.at("{") ? braces(cursor, scope).origins : origins_in(cursor.group(), scope);
    return term;
  }
  if (next.is(Kind::Text) || next.is("with|without|precision")) return typed_literal(cursor);
  const bool is_builtin = token.is(
      "current_date|current_time|current_timestamp|localtime|localtimestamp|sysdate|"
      "current_user|session_user|current_role|current_schema");
  if (!is_builtin || next.is("(")) return std::nullopt;
  const std::string function = lower_case(cursor.skip().text);
  return named(function, function == "current_date" ? "date" : "");
}

Term Binder::case_expression(Cursor& cursor, const Scope& scope) {
  const DepthGuard guard(depth_, cursor.skip().where);
  Origins tested = cursor.at("when") ? Origins() : expression(cursor, scope).origins;
  Term term{{.name = "case"}, Term::Form::Null, Term::Naming::ByType};
  while (cursor.accept("when")) {
    spend((tested.size() + term.origins.size()) / 64);
    add_origins(tested, expression(cursor, scope).origins);
    cursor.expect("then");
    term.merge(expression(cursor, scope));
  }
  if (cursor.accept("else")) {
    const Term last = expression(cursor, scope);
    term.merge(last);
    if (last.naming > Term::Naming::ByType)
      std::tie(term.name, term.naming) = std::pair(last.name, Term::Naming::ByFunction);
  }
  cursor.expect("end");
  add_origins(term.origins, tested);
  term.form = Term::Form::Computed;
  return term;
}

}  // namespace coremodels::sql::query
