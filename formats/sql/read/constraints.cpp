#include <array>

#include "core/text/strings.hpp"
#include "formats/sql/read/definitions.hpp"

namespace coremodels::sql {
namespace {

using Patterns = std::span<const std::string_view>;

// What says no more than leaving it out would.
constexpr auto kIdle = std::to_array<std::string_view>({
    "not deferrable",
    "initially immediate",
    "match simple|none",
    "nulls distinct",
    "enforced",
    "on delete|update no action",
});
constexpr auto kKeyHeads = std::to_array<std::string_view>({
    "clustered|nonclustered|hash",
    "nulls not distinct",
    "using btree|hash|rtree",
});
constexpr auto kKeyTails = std::to_array<std::string_view>({
    "include|with ()",
    "with fillfactor = @",
    "with parser @",
    "on conflict @",
    "using index tablespace @",
    "using btree|hash|rtree",
    "deferrable",
    "initially deferred",
    "not enforced",
    "rely|norely|enable|disable|validate|novalidate",
});
// Within a column's definition these would be the column's own.
constexpr auto kTableKeyTails = std::to_array<std::string_view>({
    "on @ ()",
    "on|comment @",
    "key_block_size|engine_attribute = @",
    "key_block_size @",
    "visible|invisible|ignored",
});
constexpr auto kReferenceTails = std::to_array<std::string_view>({
    "deferrable",
    "initially deferred",
    "not valid|enforced",
    "not for replication",
    "rely|norely|enable|disable|validate|novalidate",
});
constexpr auto kCheckTails = std::to_array<std::string_view>({"no inherit", "not enforced"});

// Adds to the snippet what comes next of these patterns, and says whether there was any.
bool collect_clause(Cursor& cursor, Patterns patterns, Snippet& into) {
  const std::size_t before = cursor.mark();
  for (std::size_t start = before; true; start = cursor.mark()) {
    if (cursor.accept_any(kIdle) || (!cursor.dialect().enforces_keys() && cursor.accept("not enforced"))) continue;
    if (!cursor.accept_any(patterns)) return start != before;
    into.append(cursor.since(start));
  }
}

std::vector<KeyPart> parse_plain_parts(Cursor& cursor) {
  std::vector<KeyPart> parts;
  for (std::string& name : cursor.names_in_group()) parts.push_back({std::move(name)});
  return parts;
}

Action parse_action(Cursor& cursor) {
  Action action{.where = cursor.skip().where};
  action.event = upper_case(cursor.skip().text);
  const std::size_t start = cursor.mark();
  if (!cursor.accept("set null|default") && !cursor.accept("cascade|restrict")) cursor.refuse("a referential action");
  action.effect = upper_case(spelling_of(cursor.since(start)));
  if (cursor.at("(")) action.columns = parse_plain_parts(cursor);
  return action;
}

void parse_reference(Cursor& cursor, Constraint& key) {
  constexpr auto kMatches = std::to_array<std::string_view>({"match full|partial"});
  key.kind = Constraint::Kind::Foreign;
  cursor.expect("references");
  key.target_name = cursor.qualified_name();
  if (cursor.at("(")) key.target_parts = parse_plain_parts(cursor);
  while (true) {
    if (collect_clause(cursor, kMatches, key.head) || collect_clause(cursor, kReferenceTails, key.tail)) continue;
    if (!cursor.at("on delete") && !cursor.at("on update cascade|restrict|set")) return;
    key.actions.push_back(parse_action(cursor));
  }
}

void parse_check(Cursor& cursor, Constraint& check) {
  check.kind = Constraint::Kind::Check;
  cursor.accept("not for replication");
  Cursor ahead = cursor;
  const bool is_bare = cursor.grammar().has(Syntax::BareChecks) && !(ahead.accept("()") && ahead.is_done());
  Cursor condition = is_bare ? Cursor(cursor.take_rest(), cursor.grammar(), check.where) : cursor.group();
  if (condition.is_done()) condition.refuse("a condition");
  check.head = Snippet(condition.take_rest());
  // NOT VALID speaks only of the rows that were there before.
  while (collect_clause(cursor, kCheckTails, check.tail) || cursor.accept("not valid")) continue;
}

void parse_key(Cursor& cursor, Constraint& key) {
  if (cursor.grammar().has(Syntax::KeyLines) && !cursor.at("(|using")) key.name = cursor.name();
  collect_clause(cursor, kKeyHeads, key.head);
  key.parts = parse_key_parts(cursor);
  while (collect_clause(cursor, kKeyTails, key.tail) || collect_clause(cursor, kTableKeyTails, key.tail)) continue;
}

// Its order and AUTOINCREMENT are kept with the column's name, as the key of a table would have them.
void parse_row_id(Cursor& cursor, Constraint& key) {
  Snippet part(cursor.since(0).first(1));
  cursor.accept("asc");
  if (cursor.at("desc")) part.append({&cursor.skip(), 1});
  collect_clause(cursor, kKeyTails, key.tail);
  if (cursor.at("autoincrement")) part.append({&cursor.skip(), 1});
  if (part.tokens.size() > 1) key.parts.front().whole = std::move(part);
}

bool starts_index(const Cursor& cursor) {
  return cursor.grammar().has(Syntax::KeyLines) &&
         (cursor.at("key|index|fulltext|spatial") || cursor.at("vector key|index"));
}

bool starts_inline_index(Cursor cursor) {
  if (!cursor.grammar().has(Syntax::IndexLines) || !cursor.accept("index @")) return false;
  cursor.accept("unique");
  return cursor.at("(") || cursor.at("clustered|nonclustered (");
}

void parse_inline_index(Cursor& cursor, Constraint& index) {
  cursor.expect("index");
  index.name = cursor.name();
  index.kind = cursor.accept("unique") ? Constraint::Kind::Unique : Constraint::Kind::Index;
  index.is_index = true;
  collect_clause(cursor, kKeyHeads, index.lead);
  index.parts = parse_key_parts(cursor);
  index.tail = Snippet(cursor.take_rest());
}

// An index that skips rows, a projection, or a primary key that is only their order.
bool starts_table_line(const Cursor& cursor) {
  const Dialect& dialect = cursor.dialect();
  return (cursor.at(dialect.words.table_lines) && cursor.peek(1).is_name()) ||
         (dialect.keys.is_sort_order && cursor.at("primary key"));
}

bool starts_other_rule(const Cursor& cursor) {
  return cursor.at("exclude using|(") || cursor.at("period for") ||
         (cursor.grammar().has(Syntax::IndexLines) && (cursor.at("index") || cursor.at("connection (")));
}

}  // namespace

std::vector<KeyPart> parse_key_parts(Cursor& cursor) {
  Cursor inside = cursor.group();
  if (inside.is_done()) inside.refuse("a column");
  std::vector<KeyPart> parts;
  for (Cursor& item : inside.items()) {
    if (item.is_done()) item.refuse("a column");
    KeyPart& part = parts.emplace_back();
    const bool is_call = item.at("@ (") && !cursor.grammar().has(Syntax::KeyPrefixes);
    if (!item.at("(") && !is_call) part.name = item.name();
    item.take_rest();
    const Tokens whole = item.since(0);
    const bool says_more = part.name.empty() || whole.size() > (whole.back().is("asc") ? 2 : 1);
    if (says_more) part.whole = Snippet(whole);
  }
  return parts;
}

bool starts_constraint(const Cursor& cursor) {
  // There these words may name a column.
  if (cursor.dialect().nests()) {
    return cursor.at("constraint @ primary|foreign|unique|check|assume|expect") || cursor.at("unique|check (") ||
           cursor.at("constraint if not exists") || cursor.at("primary|foreign key") || starts_table_line(cursor);
  }
  return cursor.at("constraint|unique|check") || cursor.at("not null @") || cursor.at("primary|foreign key") ||
         starts_index(cursor) || starts_other_rule(cursor);
}

Constraint parse_table_constraint(Cursor& cursor) {
  Constraint made{.where = cursor.peek().where};
  if (cursor.accept("constraint if not exists") ||
      (cursor.accept("constraint") && !cursor.at("primary|unique|foreign|check")))
    made.name = cursor.name();
  if (starts_table_line(cursor) || cursor.at("assume|expect")) {
    made.head = Snippet(cursor.take_rest());
    std::vector<Token>& words = made.head.tokens;
    if (words.size() > 4 && words[1].is("if")) words.erase(words.begin() + 1, words.begin() + 4);
  } else if (cursor.accept("check")) {
    parse_check(cursor, made);
  } else if (cursor.accept("foreign key")) {
    if (!cursor.at("(")) cursor.name();  // of the index that MySQL makes for it
    made.parts = parse_plain_parts(cursor);
    parse_reference(cursor, made);
  } else if (cursor.at("primary key") || cursor.at("unique")) {
    made.kind = cursor.skip().is("unique") ? Constraint::Kind::Unique : Constraint::Kind::Primary;
    cursor.accept("key|index");
    parse_key(cursor, made);
  } else if (starts_index(cursor)) {
    made.kind = Constraint::Kind::Index;
    made.lead = Snippet(cursor.at("key|index") ? Tokens() : Tokens(&cursor.skip(), 1));
    cursor.accept("key|index");
    parse_key(cursor, made);
  } else if (cursor.accept("not null")) {
    made.kind = Constraint::Kind::NotNull;
    made.parts = {{cursor.name()}};
    cursor.take_rest();
  } else if (starts_inline_index(cursor)) {
    parse_inline_index(cursor, made);
  } else if (starts_other_rule(cursor)) {
    made.head = Snippet(cursor.take_rest());
  } else {
    cursor.refuse("PRIMARY KEY, UNIQUE, FOREIGN KEY or CHECK");
  }
  cursor.expect_end("',' or ')'");
  return made;
}

std::optional<Constraint> parse_column_constraint(Cursor& cursor, const std::string& column) {
  Constraint made{.where = cursor.peek().where};
  if (cursor.accept("check")) {
    parse_check(cursor, made);
    return made;
  }
  made.parts = {{column}};
  if (cursor.accept("foreign key") || cursor.at("references")) {
    if (cursor.at("(")) made.parts = parse_plain_parts(cursor);
    parse_reference(cursor, made);
    return made;
  }
  if (cursor.grammar().has(Syntax::IndexLines) && cursor.accept("index")) {
    made.kind = Constraint::Kind::Index;
    made.name = cursor.name();
    made.is_index = true;
    collect_clause(cursor, kKeyHeads, made.lead);
  } else if (cursor.at("primary key") || cursor.at("unique|key")) {
    made.kind = cursor.skip().is("unique") ? Constraint::Kind::Unique : Constraint::Kind::Primary;
    cursor.accept("key");
    collect_clause(cursor, kKeyHeads, made.head);
  } else {
    return std::nullopt;
  }
  if (cursor.grammar().has(Syntax::ColumnKeyLists) && cursor.at("(")) made.parts = parse_key_parts(cursor);
  if (cursor.grammar().has(Syntax::RowIds)) parse_row_id(cursor, made);
  collect_clause(cursor, kKeyTails, made.tail);
  if (cursor.grammar().has(Syntax::ColumnKeyLists)) collect_clause(cursor, kTableKeyTails, made.tail);
  return made;
}

}  // namespace coremodels::sql
