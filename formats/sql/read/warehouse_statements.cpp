// What warehouses say in other words than the servers do.
#include "core/text/strings.hpp"
#include "formats/sql/read/definitions.hpp"
#include "formats/sql/read/expression.hpp"
#include "formats/sql/read/script.hpp"

namespace coremodels::sql {
namespace {

bool describe(Cursor& cursor, Description& description) {
  const Span where = cursor.peek().where;
  if (cursor.accept("unset|remove comment")) {
    description = {};
    return true;
  }
  if (!cursor.accept("set|modify comment") && !cursor.accept("comment")) return false;
  cursor.accept("=");
  description = {cursor.text(), where};
  return true;
}

// Where a clause is open, MODIFY says only what changes.
bool change_column(Session& session, Object& table, ColumnDefinition& column, Cursor& action) {
  const Words& words = action.dialect().words;
  Cursor ahead = action;
  if (describe(action, column.description)) return true;
  if (ahead.accept("set") && parse_settings(ahead, column.settings, column.description)) return true;
  if (action.accept("remove")) {
    const Token& what = action.skip();
    if (what.is("default")) column.initial = {};
    if (what.is(words.formulas)) column.formula = {};
    std::erase_if(column.clauses, [&](const Snippet& old) { return old.tokens[0].is(lower_case(what.text)); });
    return true;
  }
  if (action.at("not null") || action.at("null")) {
    column.is_nullable = action.at("null");
    return true;
  }
  if (action.at("set|drop|add|type|unset|sync|first|after|modify|reset"))
    return alter_column(session, table, column, action);
  if (!action.at(words.open_clauses)) {
    column.type = Snippet(take_type(action));
    if (!words.open_clauses.empty()) column.is_nullable.reset();
  }
  std::vector<Constraint> constraints;
  parse_column(action, column, constraints);
  session.catalog.bind(column, table);
  return true;
}

bool alter_one_column(Session& session, Object& table, Cursor action) {
  const bool describes = action.at("comment column");
  const bool is_named = action.accept("alter|modify|change|comment column");
  if (!is_named && !action.accept("alter|modify")) return false;
  const bool may_be_absent = action.accept("if exists");
  const std::string name = action.name();
  ColumnDefinition* column = session.catalog.find_column(table, name);
  if (column == nullptr && is_named && !may_be_absent) session.lacks_column(table, name);
  if (column == nullptr || action.at(".") || action.is_done()) return may_be_absent;
  session.catalog.journal.note(Journal::Deed::Altered, {&table, column->id}, column->name);
  if (describes) column->description = {action.text(), action.peek().where};
  return describes || change_column(session, table, *column, action);
}

// DROP UNIQUE (a), DROP FOREIGN KEY (a)
bool drop_key_on(Catalog& catalog, Object& table, Cursor action) {
  const Constraint::Kind kind = action.at("drop unique") ? Constraint::Kind::Unique : Constraint::Kind::Foreign;
  action.take_until("(");
  std::vector<ColumnId> columns;
  for (const std::string& name : action.names_in_group()) {
    const ColumnDefinition* column = catalog.find_column(table, name);
    columns.push_back(column != nullptr ? column->id : 0);
  }
  Constraint* key = find_where(table.constraints, [&](const Constraint& one) {
    return one.is(kind) && collect(one.parts, &KeyPart::column) == columns;
  });
  if (key != nullptr) catalog.drop_constraint(table, *key);
  return key != nullptr;
}

bool drop_columns(Session& session, Object& table, Cursor action) {
  action.accept("drop column|columns");
  const bool may_be_absent = action.accept("if exists");
  bool is_applied = true;
  for (Cursor& item : action.group().items()) {
    const std::string name = item.name();
    ColumnDefinition* column = item.is_done() ? session.catalog.find_column(table, name) : nullptr;
    if (column != nullptr) session.catalog.drop_column(table, *column);
    is_applied &= column != nullptr || (may_be_absent && item.is_done());
  }
  return is_applied;
}

}  // namespace

bool alter_in_warehouse(Session& session, Object& table, Cursor& action) {
  Catalog& catalog = session.catalog;
  if (alter_one_column(session, table, action)) return true;
  if (action.at("drop unique (") || action.at("drop foreign key (")) return drop_key_on(catalog, table, action);
  if (action.at("drop column|columns (") || action.at("drop column|columns if exists ("))
    return drop_columns(session, table, action);
  if (action.at("drop primary key")) {
    for (Constraint& key : table.constraints) {
      if (key.is(Constraint::Kind::Primary)) catalog.drop_constraint(table, key);
    }
    return true;
  }
  if (action.at("materialize index|projection|column|ttl")) return true;
  Cursor ahead = action;
  if (!ahead.at("comment column") && describe(ahead, table.description)) return true;
  if (ahead.accept("unset")) return remove_settings(ahead, table.settings);
  if (!ahead.accept("set") || !parse_settings(ahead, table.settings, table.description)) return false;
  take_checks_from_settings(catalog, table);
  return true;
}

void use_place(Catalog& catalog, Cursor& cursor) {
  const bool is_flat = cursor.grammar().has(Syntax::DatabasesAreSchemas);
  if (cursor.at("role|warehouse|secondary @")) return;
  const bool is_said = cursor.at("catalog|database|schema @");
  const bool is_schema = is_said ? cursor.skip().is(is_flat ? "schema|database" : "schema") : is_flat;
  const std::vector<std::string> parts = cursor.dotted_name();
  if (parts.size() > 1 || !is_schema) catalog.database = parts.front();
  catalog.set_search_path({parts.size() > 1 || is_schema ? parts.back() : "$user"});
}

}  // namespace coremodels::sql
