#include "formats/sql/compare/options.hpp"

#include "core/text/strings.hpp"
#include "formats/sql/compare/expressions.hpp"
#include "formats/sql/read/plain_form.hpp"

namespace coremodels::sql {

std::string form_of_open_options(Tokens options, const Grammar& grammar) {
  const Words& words = grammar.dialect->words;
  std::vector<std::string> clauses(1);
  for (Cursor cursor(options, grammar, {}); !cursor.is_done();) {
    const bool starts_clause = cursor.at("engine|partition|using") || cursor.at(words.table_options) ||
                               (cursor.at("@ =") && !clauses.back().empty());
    if (starts_clause) clauses.emplace_back();
    if (cursor.accept_any(words.idle_options) || cursor.accept("=|,") || cursor.accept("( )")) continue;
    // Brackets after BY or KEY only hold the list.
    const bool is_list = cursor.at("(") && matches_any(clauses.back(), "* by|* key");
    const std::size_t start = cursor.mark();
    for (Cursor& item : is_list ? cursor.group().items() : std::vector<Cursor>())
      clauses.back() += " " + plain_form(item.take_rest(), grammar);
    if (is_list) continue;
    cursor.skip();
    clauses.back() += " " + plain_form(cursor.since(start), grammar);
  }
  for (std::string& clause : clauses) clause = lower_case(clause);
  std::sort(clauses.begin(), clauses.end());
  return without_secrets(join(clauses, ""));
}

// Its key may be a string or words, and its value a string or a number.
std::string form_of_setting(const std::string& setting, const Grammar& grammar) {
  const StoredSql sql(setting, grammar);
  std::string form;
  for (const Token& token : sql.tokens())
    form += token.is(Token::Kind::Text) ? content_of(token, *grammar.dialect) : std::string(token.text);
  return without_secrets(lower_case(form));
}

}  // namespace coremodels::sql
