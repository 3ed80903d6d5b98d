#include "formats/sql/compare/expressions.hpp"

#include <fmt/core.h>

#include <array>
#include <map>

#include "core/text/calendar.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "formats/sql/native.hpp"
#include "formats/sql/read/plain_form.hpp"
#include "formats/sql/read/statements.hpp"

namespace coremodels::sql {
namespace {

using Kind = Expression::Kind;
using Pair = std::pair<std::string_view, std::string_view>;

constexpr auto kSynonyms = std::to_array<Pair>({
    {"~~", "like"},
    {"!~~", "not like"},
    {"~~*", "ilike"},
    {"!~~*", "not ilike"},
    {"rlike", "regexp"},
    {"not rlike", "not regexp"},
    {"mod", "%"},
    {"ifnull", "coalesce"},
    {"isnull", "coalesce"},
    {"nvl", "coalesce"},
    {"lcase", "lower"},
    {"ucase", "upper"},
    {"substring", "substr"},
    {"btrim", "trim"},
    {"character_length", "char_length"},
    {"ceiling", "ceil"},
    {"pow", "power"},
    {"current_timestamp", "now"},
    {"curdate", "current_date"},
    {"transaction_timestamp", "now"},
});
constexpr auto kOpposites = std::to_array<Pair>({
    {"=", "<>"},
    {"<", ">="},
    {">", "<="},
    {"and", "or"},
    {"in", "not in"},
    {"between", "not between"},
    {"like", "not like"},
    {"ilike", "not ilike"},
    {"regexp", "not regexp"},
    {"~", "!~"},
    {"~*", "!~*"},
    {"is null", "is not null"},
    {"is true", "is not true"},
    {"is false", "is not false"},
    {"is distinct from", "is not distinct from"},
});
constexpr auto kTypeSynonyms = std::to_array<Pair>({
    {"int", "integer"},
    {"int4", "integer"},
    {"int8", "bigint"},
    {"int2", "smallint"},
    {"bool", "boolean"},
    {"decimal", "numeric"},
    {"float8", "doubleprecision"},
    {"varchar", "charactervarying"},
    {"varbit", "bitvarying"},
    {"timestamp", "timestampwithouttimezone"},
    {"timestamptz", "timestampwithtimezone"},
});
// A server adds these where it widens an operand.
constexpr std::string_view kWideTypes =
    "text|charactervarying|bpchar|numeric|doubleprecision|bigint|text[]|charactervarying[]";
constexpr std::string_view kNumberTypes = "smallint|integer|bigint|numeric*|real|doubleprecision";

std::string synonym_of(std::string_view name, std::span<const Pair> synonyms = kSynonyms) {
  const auto found = std::ranges::find(synonyms, name, &Pair::first);
  return std::string(found != synonyms.end() ? found->second : name);
}

std::string opposite_of(std::string_view name) {
  for (const auto& [one, other] : kOpposites) {
    if (name == one || name == other) return std::string(name == one ? other : one);
  }
  return "";
}

bool is_array(const Expression& expression) { return expression.is(Kind::Call) && expression.text == "array"; }

bool is_constant(const Expression& expression) {
  return (expression.kind >= Kind::Text && expression.kind <= Kind::Boolean) ||
         (is_array(expression) && std::ranges::all_of(expression.parts, is_constant));
}

std::string text_of_pieces(const Value& sql, const Dialect& dialect) {
  std::string text = sql.text();
  for (const Value& stored : sql.items()) {
    const native::Piece piece{stored};
    text += stored.is_string()            ? stored.text()
            : !piece.column().is_null()   ? dialect.quote(piece.column().text())
            : !piece.sequence().is_null() ? enclose(piece.sequence().text(), '\'', '\'')
            : piece.truth().is_true()     ? "true"
                                          : "false";
  }
  return text;
}

class Normaliser {
 public:
  explicit Normaliser(const Grammar& grammar) : grammar_(grammar) {}

  Expression of(Tokens tokens) {
    constexpr int kDeepest = 32;
    if (depth_ == kDeepest) return {.text = plain_form(tokens, grammar_), .tokens = tokens};
    ++depth_;
    Expression made = normal(parse_expression(tokens, grammar_));
    --depth_;
    return made;
  }

  // What stands between the keywords and commas may still be expressions.
  std::string form_of_clauses(Tokens tokens) {
    constexpr std::string_view kKeywords =
        "case|when|then|else|end|from|for|both|leading|trailing|as|where|with|using|include|asc|desc|nulls|by|in|to|,";
    std::vector<std::string> parts;
    for (Cursor cursor(tokens, grammar_, {}); !cursor.is_done();) {
      const bool is_filter = cursor.accept("where");
      if (!is_filter && cursor.at("using @")) {
        cursor.skip();
        parts.push_back("using " + lower_case(cursor.skip().text));
        continue;
      }
      const Tokens run = cursor.take_until(is_filter ? "with|on" : kKeywords);
      if (is_filter) parts.emplace_back("where");
      if (!run.empty()) parts.push_back(run.size() < tokens.size() ? form_of(of(run)) : form_of_run(run));
      if (!cursor.is_done() && !cursor.at("where") && !cursor.at("using @"))
        parts.push_back(lower_case(cursor.skip().text));
    }
    std::erase_if(parts, [](const std::string& part) { return part == "asc" || part == "both"; });
    return replace_all(replace_all(join(parts, " "), " else null end", " end"), " ,", ",");
  }

 private:
  // Parentheses stay unless they hold one thing.
  std::string form_of_run(Tokens tokens) {
    std::vector<std::string> parts;
    for (Cursor cursor(tokens, grammar_, {}); !cursor.is_done();) {
      const std::size_t start = cursor.mark();
      if (cursor.at("(|[")) {
        const bool is_round = cursor.at("(");
        const Expression inside = of(cursor.group().take_rest());
        parts.push_back(is_round && inside.kind != Kind::Opaque && inside.kind != Kind::Operator
                            ? form_of(inside)
                            : fmt::format("{}{}{}", is_round ? "(" : "[", form_of(inside), is_round ? ")" : "]"));
      } else if (cursor.accept(":: text|bpchar") || cursor.accept(":: character varying")) {
        continue;
      } else {
        if (!cursor.accept("@")) cursor.skip();
        parts.push_back(synonym_of(plain_form(cursor.since(start), grammar_)));
      }
    }
    return join(parts, " ");
  }

  Expression normal(Expression given, bool is_divided = false) {
    switch (given.kind) {
      case Kind::Opaque:
      case Kind::Case: return {.text = form_of_clauses(given.tokens), .tokens = given.tokens};
      case Kind::Number: given.text = Number(given.text).plain().value_or(given.text); return given;
      case Kind::Text: return normal_text(std::move(given));
      case Kind::Name: return normal_name(std::move(given));
      case Kind::Cast: return normal_cast(std::move(given), is_divided);
      case Kind::Call: return normal_call(std::move(given));
      case Kind::Operator: return normal_operator(std::move(given), false);
      default: return given;
    }
  }

  // A server prints a moment in its own zone, and with a time of day.
  static Expression normal_text(Expression text) {
    const std::size_t size = text.text.size();
    const bool has_bare_hours = size > 3 && is_among(text.text[size - 3], "+-");
    const std::optional<Moment> moment = parse_timestamp(text.text + (has_bare_hours ? ":00" : ""));
    const std::optional<std::string> date = moment ? date_text(*moment) : std::nullopt;
    if (!date) return text;
    const bool is_midnight = moment->seconds % kSecondsPerDay == 0 && moment->nanoseconds == 0;
    text.text = is_midnight ? *date : *date + " " + time_text(*moment);
    return text;
  }

  static Expression normal_name(Expression name) {
    const bool is_clock = name.tokens.size() == 1 && name.tokens[0].is("current_timestamp|current_date");
    return is_clock ? Expression{Kind::Call, synonym_of(lower_case(name.text)), {}, name.tokens} : std::move(name);
  }

  // Integers divide otherwise than decimals, so there each cast counts.
  Expression normal_cast(Expression cast, bool is_divided) {
    Expression inner = normal(std::move(cast.parts.front()), is_divided);
    cast.text = plain_type_name(cast.text);
    const std::optional<std::string> number = inner.is(Kind::Text) ? json_number(inner.text) : std::nullopt;
    if (number && matches_any(cast.text, kNumberTypes)) return normal({Kind::Number, *number, {}, inner.tokens});
    if (is_constant(inner) || (!is_divided && matches_any(cast.text, kWideTypes))) return inner;
    cast.parts = {std::move(inner)};
    return cast;
  }

  Expression normal_call(Expression call) {
    call.text = synonym_of(call.text);
    if (call.is_call({"regexp_like", "%"}, 2)) {
      return normal_operator({Kind::Operator, call.text == "%" ? "%" : "regexp", std::move(call.parts), call.tokens},
                             false);
    }
    // TRIM(BOTH FROM a)
    if (call.is_call({"trim"}, 1) && Cursor(call.parts[0].tokens, grammar_, {}).at("both from"))
      call.parts = {parse_expression(call.parts[0].tokens.subspan(2), grammar_)};
    for (Expression& part : call.parts) part = normal(std::move(part));
    return call;
  }

  Expression negated(Expression given) {
    if (given.is(Kind::Operator)) return normal_operator(std::move(given), true);
    if (given.is_call({"regexp_like"}, 2))
      return normal_operator({Kind::Operator, "regexp", std::move(given.parts), given.tokens}, true);
    const Tokens tokens = given.tokens;
    return {Kind::Operator, "not", {normal(std::move(given))}, tokens};
  }

  Expression normal_operator(Expression given, bool is_negated) {
    if (given.is_operator("not", 1))
      return is_negated ? normal(std::move(given.parts[0])) : negated(std::move(given.parts[0]));
    if (given.is_operator("collate", 1)) given.text += " " + plain_form(given.tokens.last(1), grammar_);
    given.text = synonym_of(given.text);
    const bool is_quantified = given.parts.size() == 2 && given.parts[1].is_call({"any", "some", "all"}, 1);
    if (is_quantified) spell_as_list(given);
    if (is_negated) {
      const std::string opposite = given.parts.back().is_call({"any", "some", "all"}, 1) ? "" : opposite_of(given.text);
      const Tokens tokens = given.tokens;
      if (opposite.empty()) return {Kind::Operator, "not", {normal_operator(std::move(given), false)}, tokens};
      given.text = opposite;
    }
    const bool joins = is_one_of(given.text, {"and", "or"});
    for (Expression& part : given.parts)
      part = joins && is_negated ? negated(std::move(part)) : normal(std::move(part), given.text == "/");
    return spell_out(std::move(given));
  }

  // `a = ANY (ARRAY[1, 2])` is `a IN (1, 2)`.
  static void spell_as_list(Expression& test) {
    const Expression array = bare(test.parts[1].parts[0]);
    const bool is_of_all = test.parts[1].text == "all";
    if (!is_array(array) || array.parts.empty() || test.text != (is_of_all ? "<>" : "=")) return;
    test.text = is_of_all ? "not in" : "in";
    test.parts.pop_back();
    test.parts.insert(test.parts.end(), array.parts.begin(), array.parts.end());
  }

  static Expression compared(const Expression& whole, const char* name, std::size_t operand) {
    return ordered({Kind::Operator, name, {whole.parts[0], whole.parts[operand]}, whole.tokens});
  }

  static Expression spell_out(Expression given) {
    const bool is_denial = given.text.starts_with("not ");
    const bool is_simple = given.parts[0].tokens.size() < kMostRepeated;
    if (is_simple && given.text.ends_with("between") && given.parts.size() == 3) {
      return ordered({Kind::Operator,
                      is_denial ? "or" : "and",
                      {compared(given, is_denial ? "<" : ">=", 1), compared(given, is_denial ? ">" : "<=", 2)},
                      given.tokens});
    }
    if (!is_simple || !is_one_of(given.text, {"in", "not in"}) || given.parts.size() < 2)
      return ordered(std::move(given));
    Expression each{Kind::Operator, is_denial ? "and" : "or", {}, given.tokens};
    for (std::size_t at = 1; at < given.parts.size(); ++at)
      each.parts.push_back(compared(given, is_denial ? "<>" : "=", at));
    return ordered(std::move(each));
  }

  // A constant stands on the right.
  static Expression ordered(Expression given) {
    const bool joins = is_one_of(given.text, {"and", "or"});
    std::vector<Expression> parts;
    for (Expression& part : given.parts) {
      const bool is_of_chain = part.is(Kind::Operator) && part.text == given.text && part.parts.size() > 1 &&
                               (joins || (parts.empty() && is_one_of(given.text, {"+", "-", "*", "/", "||"})));
      if (is_of_chain) std::ranges::move(part.parts, std::back_inserter(parts));
      if (!is_of_chain) parts.push_back(std::move(part));
    }
    given.parts = std::move(parts);
    if (joins) {
      std::map<std::string, Expression> distinct;
      for (Expression& part : given.parts) {
        Expression& slot = distinct[form_of(part)];
        slot = std::move(part);
      }
      given.parts = collect(distinct, [](auto& entry) { return std::move(entry.second); });
      return given.parts.size() == 1 ? std::move(given.parts[0]) : std::move(given);
    }
    const auto rank = [](const Expression& part) { return std::pair(is_constant(part), form_of(part)); };
    if (given.parts.size() == 2 && is_one_of(given.text, {"=", "<>", "<", "<=", ">", ">="}) &&
        rank(given.parts[1]) < rank(given.parts[0])) {
      std::swap(given.parts[0], given.parts[1]);
      if (!is_one_of(given.text, {"=", "<>"})) given.text[0] = given.text[0] == '<' ? '>' : '<';
    }
    return given;
  }

  static constexpr std::size_t kMostRepeated = 24;  // tokens of an operand that is copied for each of a list

  const Grammar& grammar_;
  int depth_ = 0;
};

}  // namespace

StoredSql::StoredSql(const Value& sql, const Grammar& grammar)
    : grammar_(grammar), source_("", text_of_pieces(sql, *grammar.dialect)) {
  try {
    Lexer lexer(source_, grammar.dialect);
    for (Token token = lexer.next(); !token.is(Token::Kind::End); token = lexer.next()) tokens_.push_back(token);
    pair_brackets(tokens_);
    cursor().take_rest();
  } catch (const InputError&) {
    tokens_ = {{.kind = Token::Kind::Command, .text = source_.text()}};
  }
}

Expression StoredSql::expression() const { return normal_expression(tokens_, grammar_); }

std::string StoredSql::form() const {
  try {
    return Normaliser(grammar_).form_of_clauses(tokens_);
  } catch (const InputError&) {
    return plain_form(tokens_, grammar_);
  }
}

Expression normal_expression(Tokens tokens, const Grammar& grammar) {
  try {
    return Normaliser(grammar).of(tokens);
  } catch (const InputError&) {
    return {.text = plain_form(tokens, grammar), .tokens = tokens};
  }
}

std::string form_of(const Expression& expression) {
  const std::vector<std::string> parts = collect(expression.parts, [&](const Expression& part) {
    const bool is_operand = !expression.is(Kind::Call) && (part.is(Kind::Operator) || part.is(Kind::Opaque));
    return is_operand ? "(" + form_of(part) + ")" : form_of(part);
  });
  switch (expression.kind) {
    case Kind::Text: return enclose(expression.text, '\'', '\'');
    case Kind::Null: return "null";
    case Kind::Name:
      return std::ranges::all_of(expression.text, is_word_character) ? expression.text
                                                                     : enclose(expression.text, '"', '"');
    case Kind::Call: return fmt::format("{}({})", expression.text, join(parts, ", "));
    case Kind::Cast: return parts[0] + "::" + expression.text;
    case Kind::Operator:
      if (parts.size() > 1) return join(parts, " " + expression.text + " ");
      return expression.text.starts_with("is ") ? parts[0] + " " + expression.text : expression.text + " " + parts[0];
    default: return expression.text;
  }
}

std::vector<Expression> conjuncts_of(Expression condition) {
  if (condition.is(Kind::Operator) && condition.text == "and") return std::move(condition.parts);
  return {std::move(condition)};
}

std::string plain_type_name(std::string_view name) {
  const std::size_t end = std::min(name.find_first_of("(<"), name.size());
  std::string plain = lower_case(name.substr(name.substr(0, end).rfind('.') + 1));
  std::erase_if(plain, [](char c) { return is_space(c) || c == '"' || c == '`'; });
  const std::size_t stem = std::min(plain.find_first_of("(["), plain.size());
  return synonym_of(std::string_view(plain).substr(0, stem), kTypeSynonyms) + plain.substr(stem);
}

}  // namespace coremodels::sql
