#include <array>

#include "core/text/strings.hpp"
#include "formats/sql/read/definitions.hpp"
#include "formats/sql/read/expression.hpp"

namespace coremodels::sql {
namespace {

// What a column may say that has no place in the model. Of two that start alike, the longer is first.
constexpr auto kClauses = std::to_array<std::string_view>({
    "collate @",
    "character|char set @",
    "charset|compression|storage|column_format|srid @",
    "on update @ ()",
    "on update @",
    "binary|ascii|unicode|visible|invisible|compressed|rowguidcol|sparse|filestream|hidden",
    "engine_attribute|secondary_engine_attribute|ref_system_id = @",
    "engine_attribute|secondary_engine_attribute @",
    "masked|encrypted with ()",
    "options ()",
    "generated always as row|transaction_id|sequence_number start|end",
    "with|without system versioning",
    "column_set for all_sparse_columns",
    "not secondary",
    "not for replication",
});

bool parse_clause(Cursor& cursor, ColumnDefinition& column) {
  const std::size_t start = cursor.mark();
  if (!cursor.accept_any(cursor.dialect().words.clauses) && !cursor.accept_any(kClauses)) return false;
  Snippet& clause = column.clauses.emplace_back(cursor.since(start));
  if (clause.tokens[0].is("options")) clause.missing = "SERVER";  // of a foreign table
  return true;
}

bool parse_formula(Cursor& cursor, ColumnDefinition& column) {
  const std::size_t start = cursor.mark();
  if (!cursor.at("generated always as (") && !cursor.at("as")) return false;
  cursor.accept("generated always");
  cursor.expect("as");
  if (cursor.grammar().has(Syntax::BareFormulas)) {
    take_value(cursor);
  } else {
    cursor.group();
  }
  cursor.accept("stored|virtual|persisted|persistent");
  column.formula = Snippet(cursor.since(start));
  return true;
}

void make_serial(ColumnDefinition& column, std::vector<Constraint>& constraints, const Grammar& grammar) {
  column.is_generated = true;
  column.is_nullable = false;
  if (!grammar.has(Syntax::SerialIsUnique)) return;
  constraints.push_back({.kind = Constraint::Kind::Unique, .where = column.where, .parts = {{column.name}}});
}

// Its expression ends where the next one starts.
bool parse_open_clause(Cursor& cursor, ColumnDefinition& column) {
  const Words& words = cursor.dialect().words;
  if (!cursor.at(words.open_clauses) || cursor.at("comment")) return false;
  const std::size_t start = cursor.mark();
  const Token& first = cursor.skip();
  const auto ends = [&] {
    const Token& last = cursor.since(start).back();
    const bool needs_more = (&last == &first && !first.is("ephemeral")) || last.is("is|and|or|+|-|*|/|=|<|>|.|,");
    return !needs_more && (cursor.at(words.open_clauses) || cursor.at("not null"));
  };
  while (!cursor.is_done() && !ends()) cursor.skip();
  const Tokens clause = cursor.since(start);
  if (clause.size() == 1 && !first.is("ephemeral")) cursor.refuse("a value");
  if (first.is("default")) {
    column.initial = Snippet(clause.subspan(1));
  } else if (first.is(words.formulas)) {
    column.formula = Snippet(clause);
  } else {
    std::erase_if(column.clauses, [&](const Snippet& old) { return old.tokens[0].is(lower_case(first.text)); });
    column.clauses.emplace_back(clause);
  }
  return true;
}

bool parse_attribute(Cursor& cursor, ColumnDefinition& column, std::vector<Constraint>& constraints) {
  if (parse_open_clause(cursor, column) || parse_settings(cursor, column.settings, column.description)) return true;
  const std::string name = cursor.accept("constraint") && !cursor.at("check") ? cursor.name() : "";
  const Span where = cursor.peek().where;
  if (cursor.at("null") || cursor.at("not null")) {
    const std::size_t start = cursor.mark();
    column.is_nullable = !cursor.accept("not");
    column.not_null_name = name;
    cursor.skip();
    if (cursor.accept("on conflict @")) column.clauses.emplace_back(cursor.since(start));
    cursor.accept("no inherit");
  } else if (cursor.accept("default")) {
    column.initial = Snippet(take_value(cursor));
    column.initial_name = name;
    cursor.accept("with values");
  } else if (cursor.accept("comment")) {
    column.description = {cursor.text(), where};
  } else if (cursor.accept("serial default value")) {
    make_serial(column, constraints, cursor.grammar());
  } else if (std::optional<Constraint> constraint = parse_column_constraint(cursor, column.name)) {
    if (!name.empty()) constraint->name = name;
    constraints.push_back(std::move(*constraint));
  } else {
    return parse_generator(cursor, column) || parse_formula(cursor, column) || parse_clause(cursor, column);
  }
  return true;
}

}  // namespace

bool is_serial(const Snippet& type) {
  constexpr std::string_view kNames = "serial|bigserial|smallserial|serial2|serial4|serial8";
  return type.tokens.size() == 1 && type.tokens[0].is(kNames);
}

bool parse_generator(Cursor& cursor, ColumnDefinition& column) {
  const std::size_t start = cursor.mark();
  const bool may_be_null = cursor.grammar().has(Syntax::CountersTakeNull);
  if (!cursor.accept(may_be_null ? "autoincrement|identity" : "auto_increment|identity") &&
      !cursor.accept("generated always as identity") && !cursor.accept("generated by default as identity")) {
    return false;
  }
  cursor.accept("()");
  while (may_be_null && (cursor.accept("start|increment") || cursor.accept("order|noorder"))) {
    cursor.accept("with|by|=");
    cursor.accept("-");
    if (cursor.peek().is(Token::Kind::Number)) cursor.skip();
  }
  cursor.accept("not for replication");
  column.generator = Snippet(cursor.since(start));
  column.is_generated = true;
  if (!may_be_null) column.is_nullable = false;
  return true;
}

void parse_column(Cursor& cursor, ColumnDefinition& column, std::vector<Constraint>& constraints) {
  const bool may_lack_type =
      (cursor.grammar().has(Syntax::BareFormulas) && (cursor.at("as") || cursor.at("generated always as ("))) ||
      (cursor.at("default") && cursor.at(cursor.dialect().words.open_clauses)) ||
      cursor.at(cursor.dialect().words.formulas);
  if (!may_lack_type && column.type.is_empty()) {
    column.type = Snippet(take_type(cursor));
    if (is_serial(column.type) && !cursor.grammar().has(Syntax::FreeTypeNames))
      make_serial(column, constraints, cursor.grammar());
  }
  while (!cursor.is_done() && !cursor.at("first|after")) {
    if (!parse_attribute(cursor, column, constraints)) cursor.refuse("a constraint, ',' or ')'");
  }
}

}  // namespace coremodels::sql
