// Lists of `key = value`: OPTIONS and TBLPROPERTIES.
#include "core/text/strings.hpp"
#include "formats/sql/read/definitions.hpp"
#include "formats/sql/read/script.hpp"

namespace coremodels::sql {
namespace {

// A string, or words with dots between them.
std::string take_key(Cursor& item) {
  return lower_case(item.peek().is(Token::Kind::Text) ? content_of(item.skip(), item.dialect())
                                                      : join(item.dotted_name(), "."));
}

}  // namespace

bool parse_settings(Cursor& cursor, std::vector<Setting>& settings, Description& description) {
  const Words& words = cursor.dialect().words;
  if (!cursor.at(words.settings) || !cursor.peek(1).is("(")) return false;
  cursor.skip();
  for (Cursor& item : cursor.group().items()) {
    if (item.is_done()) continue;
    const Span where = item.peek().where;
    std::string key = take_key(item);
    item.accept("=");
    std::erase_if(settings, [&](const Setting& old) { return old.key == key; });
    if (key == words.described_by) {
      description = {item.at("null") ? "" : item.text(), where};
    } else if (!item.at("null")) {
      item.take_rest();
      settings.push_back({std::move(key), Snippet(item.since(0))});
    }
  }
  return true;
}

bool remove_settings(Cursor& cursor, std::vector<Setting>& settings) {
  if (!cursor.accept(cursor.dialect().words.settings)) return false;
  cursor.accept("if exists");
  for (Cursor& item : cursor.group().items()) {
    const std::string key = take_key(item);
    std::erase_if(settings, [&](const Setting& old) { return old.key == key; });
  }
  return true;
}

void take_checks_from_settings(Catalog& catalog, Object& table) {
  const Dialect& dialect = *catalog.grammar().dialect;
  const std::string_view prefix = dialect.words.checks_in_settings;
  std::erase_if(table.settings, [&](const Setting& setting) {
    const Token& value = setting.whole.tokens.back();
    if (prefix.empty() || !setting.key.starts_with(prefix) || !value.is(Token::Kind::Text)) return false;
    const Source& text = catalog.texts.emplace_back("", content_of(value, dialect));
    const std::vector<Token> tokens = tokens_in(text, dialect, value.where);
    Cursor condition(tokens, catalog.grammar(), value.where);
    if (condition.is_done()) condition.refuse("a condition");
    catalog.add_constraint(table, {.kind = Constraint::Kind::Check,
                                   .name = setting.key.substr(prefix.size()),
                                   .where = setting.whole.where(),
                                   .head = Snippet(condition.take_rest())});
    return true;
  });
}

}  // namespace coremodels::sql
