#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "formats/sql/read/catalog.hpp"
#include "formats/sql/type_names.hpp"

namespace coremodels::sql {

std::vector<std::string> parse_dotted_name(const std::string& text, const Grammar& grammar) {
  const Source source("", text);
  std::vector<std::string> parts;
  try {
    Lexer lexer(source, grammar.dialect);
    for (Token token = lexer.next(); !token.is(Token::Kind::End); token = lexer.next()) {
      if (token.is_name()) parts.push_back(grammar.name_of(token));
    }
  } catch (const InputError&) {
    parts.clear();
  }
  return parts.empty() ? std::vector{text} : parts;
}

QualifiedName qualified(const std::vector<std::string>& parts, std::size_t count, Span where) {
  return {count > 1 ? parts[count - 2] : "", count > 0 ? parts[count - 1] : "", where};
}

// Binds a sequence, or a type after `::`, that starts at the token. Returns how many tokens name it.
std::size_t Catalog::bind_object(Snippet& snippet, std::size_t at) const {
  const Tokens tokens = snippet.tokens;
  Cursor cursor(tokens.subspan(at), grammar_, tokens[at].where);
  const bool is_cast = at > 0 && tokens[at - 1].is("::");
  const bool follows_next = at > 1 && tokens[at - 2].is("value") && tokens[at - 1].is("for");
  const bool is_argument = (at > 1 && tokens[at - 2].is("nextval|currval")) ||
                           (at > 2 && tokens[at - 3].is("nextval") && tokens[at - 1].is("("));
  QualifiedName name;
  if (is_argument && tokens[at].is(Token::Kind::Text)) {
    const std::vector<std::string> parts = parse_dotted_name(cursor.text(), grammar_);
    name = qualified(parts, parts.size(), {});
  } else if ((is_cast || follows_next || (is_argument && grammar_.has(Syntax::SequenceNamesAsWords))) &&
             tokens[at].is_name()) {
    const std::size_t start = cursor.mark();
    cursor.accept("@");
    name = Cursor(cursor.since(start), grammar_, {}).qualified_name();
  } else {
    return 0;
  }
  const Object* object = is_cast ? find_type(name) : find_relation(name);
  if (object != nullptr && (is_cast || object->is(Object::Kind::Sequence))) {
    snippet.mentions[at] = {.size = cursor.mark(), .object = object};
  } else if (!is_cast || is_missing(name.name)) {
    snippet.missing = name.spelled();
  }
  return cursor.mark();
}

void Catalog::bind(Snippet& snippet, const Object& table, bool only_enclosed) const {
  const std::vector<Token>& tokens = snippet.tokens;
  std::size_t enclosed_until = only_enclosed ? 0 : tokens.size();
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].is("(")) enclosed_until = std::max<std::size_t>(enclosed_until, at + tokens[at].width);
    if (const std::size_t size = bind_object(snippet, at); size > 0) {
      at += size - 1;
      continue;
    }
    if (!tokens[at].is_name()) continue;
    const std::string name = grammar_.name_of(tokens[at]);
    const bool is_called = at + 1 < tokens.size() && tokens[at + 1].is("(");
    const bool is_prefix = is_called && at == 0 && grammar_.has(Syntax::KeyPrefixes);
    // ORDER BY a, b
    const bool is_listed = at > 0 && grammar_.has(Syntax::OpenOptions) &&
                           tokens[at - 1].is("by|key|ttl|materialized|alias|,") &&
                           (at + 1 == tokens.size() || !tokens[at + 1].is("="));
    const bool is_indexed = at == 2 && tokens[0].is(grammar_.dialect->words.table_lines);
    const bool may_be_column = (at < enclosed_until || is_listed || is_indexed) && (!is_called || is_prefix) &&
                               (at == 0 || !tokens[at - 1].is("collate|using"));
    const bool is_value = table.is(Object::Kind::Domain) && tokens[at].is("value");
    if (const ColumnId column = may_be_column ? id_of(table, is_value ? "VALUE" : name) : 0; column != 0) {
      snippet.mentions[at] = {.column = column};
    } else if (is_missing(name) && ((is_called && has_search_path_) || (at > 0 && tokens[at - 1].is(".|=|collate")))) {
      snippet.missing = name;
    }
  }
}

void Catalog::bind(ColumnDefinition& column, const Object& table) const {
  static const Object no_columns;
  if (column.formula.mentions.empty())
    bind(column.formula, table, !grammar_.has(Syntax::BareFormulas) && grammar_.dialect->words.formulas.empty());
  const bool is_open = !grammar_.dialect->words.open_clauses.empty();
  if (column.initial.mentions.empty())
    bind(column.initial, is_open || grammar_.has(Syntax::BracketedDefaults) ? table : no_columns, !is_open);
  for (Snippet& clause : column.clauses) bind(clause, table, true);
  if (column.type.is_empty() || column.user_type != nullptr) return;
  Cursor cursor(column.type.tokens, grammar_, column.where);
  const QualifiedName name = cursor.qualified_name();
  const bool is_hidden = name.scope.empty() && matches_any(name.name, grammar_.dialect->words.built_in_first);
  column.user_type = !grammar_.has(Syntax::UserTypes) || is_hidden ? nullptr : find_type(name);
  if (column.user_type != nullptr) return;
  const Object* rows = grammar_.has(Syntax::TablesAreTypes) ? find_relation(name) : nullptr;
  if (rows == nullptr && !is_missing(name.name)) return;
  if (shape_of(name.name, {}, *grammar_.dialect)) return;
  if (rows != nullptr && rows != &table && rows->is(Object::Kind::Table)) column.user_type = rows;
  if (is_missing(name.name)) column.type.missing = name.name;
}

void Catalog::bind(std::vector<KeyPart>& parts, const Object& table) const {
  for (KeyPart& part : parts) {
    if (part.column == 0 && !part.name.empty()) part.column = id_of(table, part.name);
    if (part.whole.mentions.empty()) bind(part.whole, table);
  }
}

}  // namespace coremodels::sql
