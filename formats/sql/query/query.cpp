#include "formats/sql/query/query.hpp"

#include "core/text/error.hpp"
#include "core/text/limits.hpp"
#include "formats/sql/query/binder.hpp"
#include "formats/sql/read/statements.hpp"

namespace coremodels::sql {
namespace {

void refuse_deep_nesting(Tokens tokens) {
  int depth = 0;
  for (const Token& token : tokens) {
    const char mark = token.is(Token::Kind::Symbol) ? token.text[0] : ' ';
    if (mark == '(' || mark == '[' || mark == '{' || token.is("case")) {
      if (++depth > kMaxDepth) refuse_nesting(token.where);
    } else if (depth > 0 && (mark == ')' || mark == ']' || mark == '}' || token.is("end"))) {
      --depth;
    }
  }
}

}  // namespace

Query read_query(Tokens tokens, const QueryContext& context) {
  refuse_deep_nesting(tokens);
  while (!tokens.empty() && tokens.back().is(";")) tokens = tokens.first(tokens.size() - 1);
  try {
    return query::Binder(context).read({tokens, context.grammar, tokens.empty() ? Span{} : tokens.back().where});
  } catch (const InputError& error) {
    return {.problem = error.what()};
  }
}

Query read_query(std::string text, const QueryContext& context) {
  const Source source("", std::move(text));
  std::vector<Token> tokens;
  try {
    tokens = tokens_in(source, *context.grammar.dialect, {});
  } catch (const InputError& error) {
    return {.problem = error.what()};
  }
  Query query = read_query(tokens, context);
  for (QueryColumn& column : query.columns) column.cast = {};
  return query;
}

}  // namespace coremodels::sql
