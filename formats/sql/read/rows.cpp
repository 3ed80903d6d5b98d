// Where a migration moves rows, and where it does away with them.
#include "formats/sql/read/script.hpp"

namespace coremodels::sql {
namespace {

// Code that was not understood may have made the table.
Object* target_of(Session& session, Cursor& cursor) {
  while (cursor.accept("into|from|only|table|ignore|low_priority|high_priority|delayed|overwrite") ||
         cursor.accept("or @"))
    continue;
  if (!cursor.at_name() || cursor.peek().text.starts_with('@')) return nullptr;
  const QualifiedName name = cursor.qualified_name();
  return session.find_table(name, !session.catalog.has_unknown_parts);
}

void follow_insert(Session& session, Cursor& cursor) {
  const Object* table = target_of(session, cursor);
  if (table == nullptr) return;
  cursor.accept("as @");
  std::set<std::string> columns;
  if (cursor.at("(") && !cursor.at("( select|with")) {
    for (const std::string& name : cursor.names_in_group()) {
      if (!session.catalog.has_unknown_parts && !session.catalog.grammar().has(Syntax::RowIds))
        session.lacks_column(*table, name);
      columns.insert(cursor.grammar().identity_of(name));
    }
  }
  if (!cursor.at("values")) note_copies(session.catalog, *table, cursor.take_rest(), columns);
}

void follow_update(Session& session, Cursor& cursor) {
  Catalog& catalog = session.catalog;
  Cursor ahead = cursor;
  ahead.take_until("from");
  // With a FROM, what is updated may be an alias.
  Object* table = ahead.is_done()    ? target_of(session, cursor)
                  : cursor.at_name() ? catalog.find_relation(cursor.qualified_name())
                                     : nullptr;
  const Tokens others = cursor.take_until("set");
  if (table == nullptr || !cursor.accept("set")) return;
  for (Cursor& item : Cursor(cursor.take_until("from|where|returning"), cursor.grammar(), {}).items()) {
    if (!item.at("@ =") || !item.at_name()) continue;
    const std::string name = item.dotted_name().back();
    const ColumnDefinition* column = catalog.find_column(*table, name);
    if (column == nullptr && others.size() <= 2 && !catalog.has_unknown_parts) session.lacks_column(*table, name);
    Snippet value(item.take_rest());
    catalog.bind(value, *table);
    for (const auto& [at, mention] : value.mentions) {
      if (column != nullptr && mention.column != 0)
        catalog.journal.note_copy({table, mention.column}, {table, column->id});
    }
  }
}

void follow_truncate(Session& session, Cursor& cursor) {
  const bool cascades = has_word(Cursor(cursor).take_rest(), "cascade");
  std::vector<const Object*> emptied;
  for (Cursor& item : cursor.items()) {
    if (const Object* table = target_of(session, item)) emptied.push_back(table);
  }
  for (std::size_t at = 0; at < emptied.size(); ++at) {
    session.catalog.journal.note(Journal::Deed::Emptied, {emptied[at], 0}, emptied[at]->name);
    if (!cascades) continue;
    const auto refers = [&](const Constraint& key) {
      return key.is(Constraint::Kind::Foreign) && key.target == emptied[at];
    };
    for (const Object& table : session.catalog.objects()) {
      if (!table.is_dropped && std::ranges::any_of(table.constraints, refers) &&
          std::ranges::count(emptied, &table) == 0)
        emptied.push_back(&table);
    }
  }
}

}  // namespace

void follow_rows(Session& session, Cursor statement) {
  if (statement.at("with")) statement.take_until("insert|update");
  if (statement.at("insert all|first")) return;  // into several tables
  if (statement.accept("insert|replace")) return follow_insert(session, statement);
  if (statement.accept("update")) return follow_update(session, statement);
  if (statement.accept("truncate")) return follow_truncate(session, statement);
  if (statement.accept("delete from")) target_of(session, statement);
}

void note_copies(Catalog& catalog, const Object& table, Tokens query, const std::set<std::string>& columns) {
  for (std::size_t at = 0; at + 1 < query.size() && catalog.journal.step > 0; ++at) {
    Cursor cursor(query.subspan(at + 1), catalog.grammar(), {});
    if (!query[at].is("from|join|table") || !cursor.peek().is_name() || cursor.at("@ .")) continue;
    if (const Object* read = catalog.find_relation(cursor.qualified_name()))
      catalog.journal.note_copy({read, 0}, {&table, 0}, columns);
  }
}

}  // namespace coremodels::sql
