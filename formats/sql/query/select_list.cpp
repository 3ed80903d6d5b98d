// The items of a select list, with their names, and what `*` stands for.
#include "formats/sql/query/binder.hpp"

namespace coremodels::sql::query {
namespace {

// Words that go on with the query, where an alias with no AS could stand.
constexpr std::string_view kNoAliases =
    "from|where|on|join|left|inner|right|full|cross|union|group|order|having|limit|qualify|using|intersect|except|"
    "natural|outer|select|with|into|for|fetch|lateral|straight_join|tablesample|prewhere|and|or|not|when|then|else";

bool at_star(const Cursor& cursor) {
  std::size_t at = 0;
  while (cursor.peek(at).is_name() && cursor.peek(at + 1).is(".")) at += 2;
  return cursor.peek(at).is("*");
}

// Returns whether the one item is itself the row.
bool skip_modifiers(Cursor& cursor) {
  cursor.accept("distinct on ()");
  while (cursor.accept("all|distinct|distinctrow|straight_join|high_priority|sql_no_cache|sql_calc_found_rows"))
    continue;
  if (cursor.accept("top ()") || (cursor.peek(1).is(Token::Kind::Number) && cursor.accept("top @"))) {
    cursor.accept("percent");
    cursor.accept("with ties");
  }
  return !cursor.accept("as struct") && cursor.accept("as value");
}

// The items in the parentheses that come next, or the one item that has none.
void for_each_item(Cursor& cursor, const auto& read) {
  if (!cursor.at("(")) return read(cursor);
  for (Cursor& item : cursor.group().items()) {
    if (item.is_done()) continue;
    read(item);
    item.expect_end("a comma");
  }
}

}  // namespace

bool Binder::at_alias(const Cursor& cursor) {
  const Token& token = cursor.peek();
  if (!token.is(Token::Kind::Word)) return token.is(Token::Kind::Name);
  if (token.is(kNoAliases)) return false;
  const Token& next = cursor.peek(1);
  if (token.is("offset|settings|format|minus|window|option|sample|pivot|unpivot|match_recognize|match_condition"))
    return next.is(Token::Kind::End) || next.is(",|from|on|where|join|left");
  return !cursor.at("sort|cluster|distribute|connect by") && !cursor.at("start with") && !cursor.at("lock in") &&
         !cursor.at("asof|semi|anti|positional|array|global|any|all|paste join|left|inner|right|full|any|all") &&
         !cursor.at("use|force|ignore index|key");
}

void Binder::rename_columns(Relation& relation, const std::vector<std::string>& names) {
  if (names.empty()) return;
  std::vector<Term> columns = relation.take_columns();
  // Where some columns are not listed, no place is known.
  if (relation.is_open) {
    for (const Term& column : std::exchange(columns, {})) add_origins(relation.rest, column.origins);
  }
  Term unplaced;
  unplaced.origins = relation.rest;
  if (columns.size() < names.size()) columns.resize(names.size(), unplaced);
  for (std::size_t at = 0; at < columns.size(); ++at) {
    if (at < names.size()) columns[at].name = names[at];
    relation.add(std::move(columns[at]));
  }
}

void Binder::select_list(Cursor& cursor, const Scope& scope, Relation& result) {
  if (skip_modifiers(cursor)) return add_members(expression(cursor, scope), result);
  while (!cursor.is_done() && !cursor.peek().is("from")) {
    if (at_star(cursor)) {
      star(cursor, scope, result);
    } else {
      select_item(cursor, scope, result);
    }
    if (!cursor.accept(",")) return;
  }
}

void Binder::select_item(Cursor& cursor, const Scope& scope, Relation& result) {
  const Span where = cursor.peek().where;
  const auto alias_here = [&] { return cursor.peek().is(Token::Kind::Text) ? cursor.text() : cursor.name(); };
  std::optional<std::string> alias;
  // Where scripts are procedural, `a = b` assigns the name. Elsewhere `a: b` may.
  if ((context_.grammar.has(Syntax::Procedural) && cursor.peek(1).is("=")) ||
      (cursor.peek(1).is(":") && cursor.peek(2).follows_space)) {
    alias = alias_here();
    cursor.skip();
  }
  const std::size_t start = cursor.mark();
  Term term = expression(cursor, scope);
  const Tokens spelled = cursor.since(start);
  term.where = where;
  if (cursor.accept(". *")) {  // the members of a struct
    Relation members;
    add_members(term, members);
    modify_star(cursor, scope, members);
    return add_columns({std::make_shared<Relation>(std::move(members))}, false, where, result);
  }
  const bool has_as = cursor.accept("as");
  if (has_as && cursor.peek().is("(")) {  // a generator's several columns
    term.make_computed();
    for (std::string& title : name_list(cursor.group())) {
      term.name = std::move(title);
      result.add(term);
    }
    return;
  }
  if (has_as || cursor.peek().is(Token::Kind::Text) || at_alias(cursor)) alias = alias_here();
  if (alias) {
    term.name = std::move(*alias);
  } else if (term.naming != Term::Naming::Own && context_.grammar.dialect->names.folding != Names::Folding::Lower) {
    const bool is_text = spelled.size() == 1 && spelled[0].is(Token::Kind::Text);
    term.name = is_text ? content_of(spelled[0], *context_.grammar.dialect) : spelling_of(spelled);
  }
  if (term.name.empty()) term.name = "?column?";
  term.naming = Term::Naming::Own;
  result.add(std::move(term));
}

void Binder::add_columns(const Range& range, bool hides_merged, Span where, Relation& result) {
  constexpr std::size_t kStepsOfAColumn = 64;  // it takes memory too
  const std::vector<Term>& columns = range.relation->columns();
  result.reserve(columns.size());
  for (std::size_t at = 0; at < columns.size(); ++at) {
    if (hides_merged && !range.shows(at)) continue;
    spend(kStepsOfAColumn + columns[at].origins.size());
    Term column = columns[at];
    column.where = where;
    column.is_aggregate = false;
    result.add(std::move(column));
  }
  spend(result.stars.size() + result.rest.size());
  result.add_unlisted(*range.relation);
}

void Binder::add_members(const Term& value, Relation& result) {
  if (value.members != nullptr) return add_columns({value.members}, false, value.where, result);
  result.is_open = true;
  add_origins(result.rest, value.origins);
}

void Binder::star(Cursor& cursor, const Scope& scope, Relation& result) {
  const Span where = cursor.peek().where;
  const Name qualifier = cursor.peek(1).is(".") && at_star(cursor) ? dotted_name(cursor) : Name();
  if (!cursor.accept("*") && !qualifier.empty()) cursor.expect(". *");
  const Range* only = qualifier.empty() ? nullptr : range_named(qualifier, scope);
  const bool is_modified = cursor.at("except|exclude|replace|rename") && !cursor.at("except select|all|distinct");
  Relation modified;
  Relation& all = is_modified ? modified : result;
  if (only != nullptr) {
    add_columns(*only, false, where, all);
  } else if (!qualifier.empty()) {
    add_members(column(qualifier, scope), all);
  }
  for (const Range& range : scope.ranges) {
    if (qualifier.empty() && !range.is_hidden) add_columns(range, true, where, all);
  }
  if (cursor.at("like|ilike|glob|similar|apply")) cursor.refuse("a column that is known before the query runs");
  if (!is_modified) return;
  modify_star(cursor, scope, modified);
  for (Term& column : modified.take_columns()) result.add(std::move(column));
  result.add_unlisted(modified);
}

void Binder::modify_star(Cursor& cursor, const Scope& scope, Relation& all) {
  std::unordered_map<std::string, std::optional<Term>> changes;  // none for a column that is left out
  std::vector<std::string> order;
  const auto change = [&](const std::string& title, std::optional<Term> term) {
    if (changes.insert_or_assign(lower_case(title), std::move(term)).second) order.push_back(title);
  };
  if (cursor.accept("except|exclude")) {
    for_each_item(cursor, [&](Cursor& item) {
      const std::string title = dotted_name(item).back();
      column_of(all, title);
      change(title, std::nullopt);
    });
  }
  if (cursor.accept("replace")) {
    for_each_item(cursor, [&](Cursor& item) {
      Term term = expression(item, scope);
      item.accept("as");
      const std::string title = term.name = item.name();
      column_of(all, title);
      change(title, std::move(term));
    });
  }
  if (cursor.accept("rename")) {
    for_each_item(cursor, [&](Cursor& item) {
      const std::string title = dotted_name(item).back();
      const auto replaced = changes.find(lower_case(title));
      Term term = replaced != changes.end() && replaced->second ? *replaced->second : column_of(all, title);
      item.accept("as");
      term.name = item.name();
      change(title, std::move(term));
    });
  }
  std::erase_if(order, [&](const std::string& title) { return all.find(title).has_value(); });
  for (Term& column : all.take_columns()) {
    const auto found = changes.find(lower_case(column.name));
    if (found == changes.end() || found->second) all.add(found == changes.end() ? std::move(column) : *found->second);
  }
  for (const std::string& title : order) {
    if (const std::optional<Term>& term = changes.at(lower_case(title))) all.add(*term);
  }
}

}  // namespace coremodels::sql::query
