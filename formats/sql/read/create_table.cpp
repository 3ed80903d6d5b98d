#include <fmt/core.h>

#include "core/compare/unread.hpp"
#include "core/text/error.hpp"
#include "core/text/limits.hpp"
#include "formats/sql/read/definitions.hpp"
#include "formats/sql/read/plain_form.hpp"
#include "formats/sql/read/script.hpp"
#include "formats/sql/read/unread.hpp"

namespace coremodels::sql {
namespace {

using Kind = Constraint::Kind;

// What a table takes from another besides its columns.
struct Copying {
  bool defaults = false;
  bool identity = false;
  bool formulas = false;
  bool checks = false;
  bool keys = false;
  bool comments = false;
  bool inherits = false;
};
constexpr Copying kEverything{true, true, true, true, true, true};
constexpr Copying kInheritance{.defaults = true, .formulas = true, .checks = true, .inherits = true};

Copying parse_like_options(Cursor& cursor) {
  if (cursor.grammar().has(Syntax::LikeCopiesAll)) return kEverything;
  Copying wanted;
  while (cursor.at("including|excluding @")) {
    const bool is_wanted = cursor.skip().is("including");
    const Token& what = cursor.skip();
    if (what.is("all|defaults")) wanted.defaults = is_wanted;
    if (what.is("all|identity")) wanted.identity = is_wanted;
    if (what.is("all|generated")) wanted.formulas = is_wanted;
    if (what.is("all|constraints")) wanted.checks = is_wanted;
    if (what.is("all|indexes")) wanted.keys = is_wanted;
    if (what.is("all|comments")) wanted.comments = is_wanted;
  }
  return wanted;
}

ColumnDefinition copy_of(ColumnDefinition column, const Copying& wanted) {
  column.is_generated &= column.generator.is_empty() ? wanted.defaults : wanted.identity;
  if (!wanted.defaults) column.initial = {};
  if (!wanted.identity) column.generator = {};
  if (!wanted.formulas) column.formula = {};
  if (!wanted.comments) column.description = {};
  column.is_inherited = wanted.inherits;
  return column;
}

// `origin` is what the columns come from, in one spelling.
void leave_open(Object& table, std::string_view reason, const std::string& origin, Span where) {
  table.has_unknown_columns = true;
  table.unread.push_back(
      UnreadPart::make("", "origin of the columns", Bearing::Unknown, without_secrets(origin), origin, where));
  table.unread.emplace_back(Feature::Unread, Value(), where).explanation =
      fmt::format("The table takes columns from {}, so they are not known.", reason);
}

const Object* copy_from(Session& session, Object& table, const QualifiedName& name, const Copying& wanted) {
  Catalog& catalog = session.catalog;
  Object* model = catalog.find_relation(name);
  if (model == nullptr) model = catalog.find_type(name);
  if (model == nullptr || model == &table) {
    leave_open(table, fmt::format("'{}', which the script does not define", name.spelled()), name.spelled(),
               name.where);
    return nullptr;
  }
  session.copied += 10 * (model->columns.size() + model->constraints.size());
  if (session.copied > kMaxGrowth) throw InputError(name.where, "Too many columns are copied from other tables.");
  for (const ColumnDefinition* column : model->live_columns()) {
    if (catalog.find_column(table, column->name) == nullptr) catalog.add_column(table, copy_of(*column, wanted));
  }
  for (Constraint constraint : model->constraints) {
    const bool is_key = constraint.is(Kind::Primary) || constraint.is(Kind::Unique) || constraint.is(Kind::Index);
    if (is_key ? !wanted.keys : !wanted.checks || !constraint.is(Kind::Check) || !constraint.tail.is_empty()) continue;
    if (!wanted.inherits) constraint.name.clear();
    catalog.add_constraint(table, std::move(constraint));
  }
  if (wanted.inherits) model->heirs.push_back(&table);
  return model;
}

void read_column(Catalog& catalog, Object& table, Cursor& item, std::vector<Constraint>& constraints) {
  ColumnDefinition column{.where = item.peek().where};
  column.name = item.name();
  ColumnDefinition* present = catalog.find_column(table, column.name);
  if (present != nullptr && present->is_inherited) {
    // The column of a parent or of a type is said again, to add to it.
    if (table.whole == nullptr && !item.accept("with options") && !table.parents.empty()) present->type = {};
    present->is_inherited = false;
    parse_column(item, *present, constraints);
  } else {
    parse_column(item, column, constraints);
    catalog.add_column(table, std::move(column));
  }
  item.expect_end("a constraint, ',' or ')'");
}

void read_query(Session& session, Object& table, Cursor& cursor) {
  cursor.accept("as");
  const Tokens whole = Cursor(cursor).take_rest();
  note_copies(session.catalog, table, whole);
  Cursor query = cursor.at("()") ? cursor.group() : cursor;
  if (query.accept("table") || query.accept("select * from")) {
    Cursor from = query;
    if (query.accept("@") && (query.is_done() || query.at("where|limit|with|order"))) {
      copy_from(session, table, from.qualified_name(), {});
      return;
    }
  }
  leave_open(table, "a query", plain_form(whole, cursor.grammar()), query.peek().where);
}

void read_partition(Session& session, Object& table, Cursor& cursor) {
  table.whole = copy_from(session, table, cursor.qualified_name(), {.inherits = true});
  if (cursor.at("(")) read_table_body(session, table, cursor.group());
  const Tokens bound = cursor.take_until("partition by");
  if (bound.empty()) cursor.refuse("FOR VALUES");
  table.bound = Snippet(bound);
}

void read_columns(Session& session, Object& table, Cursor& cursor) {
  const Cursor body = cursor.group();
  if (cursor.at("as") && !body.at("@ @")) return;  // only names, for the columns of a query
  if (cursor.accept("inherits")) {
    for (Cursor& item : cursor.group().items()) {
      if (const Object* parent = copy_from(session, table, item.qualified_name(), kInheritance)) {
        table.parents.push_back(parent);
      }
    }
  }
  if (body.is_done() && !cursor.grammar().has(Syntax::EmptyTables)) body.refuse("a column");
  read_table_body(session, table, body);
}

bool starts_query(const Cursor& cursor) {
  return (cursor.at("as|select") && !cursor.at("as node|edge|filetable")) || cursor.at("( select");
}

// A virtual table, one that holds its rows, or one of the server's own.
bool is_kept_by_server(Catalog& catalog, const QualifiedName& name, Tokens lead, Cursor rest) {
  const Dialect& dialect = *catalog.grammar().dialect;
  const std::string identity = catalog.grammar().identity_of(name.name);
  if (has_word(lead, "virtual")) {
    catalog.virtual_tables.insert(identity);
    catalog.pass_over(fmt::format("virtual table '{}'", name.name), name.where);
    catalog.others.add({.noun = "virtual table",
                       .subject = subject_of(catalog, name),
                       .form = plain_form(rest.take_rest(), catalog.grammar()),
                       .where = name.where});
    return true;
  }
  const std::size_t cut = identity.rfind('_');
  return (dialect.has(Syntax::DumpsSystemTables) && matches_any(identity, dialect.names.system_tables)) ||
         (matches_any(identity.substr(cut + 1), dialect.words.shadow_tables) && cut != std::string::npos &&
          catalog.virtual_tables.contains(identity.substr(0, cut)));
}

}  // namespace

void read_table_body(Session& session, Object& table, Cursor body) {
  std::vector<Constraint> constraints;
  std::vector<Cursor> items = body.items();
  if (body.grammar().has(Syntax::TrailingComma) && items.size() > 1 && items.back().is_done()) items.pop_back();
  for (Cursor& item : items) {
    if (item.accept("like")) {
      const QualifiedName name = item.qualified_name();
      copy_from(session, table, name, parse_like_options(item));
    } else if (starts_constraint(item)) {
      constraints.push_back(parse_table_constraint(item));
    } else {
      read_column(session.catalog, table, item, constraints);
    }
  }
  for (ColumnDefinition& column : table.columns) session.catalog.bind(column, table);
  bool has_primary = false;
  for (Constraint& constraint : constraints) {
    if (constraint.is(Kind::Primary) && std::exchange(has_primary, true)) {
      throw InputError(constraint.where, fmt::format("'{}' already has a primary key.", table.name));
    }
    session.add_constraint(table, std::move(constraint));
  }
}

void read_table_options(Catalog& catalog, Object& table, Cursor& cursor) {
  constexpr std::string_view kStatementStart = "alter|drop|insert table|into";
  // What follows the first is the server's own business; any of MySQL's may be written with `=`.
  constexpr std::string_view kOptions =
      "with|without|on|using|partition|tablespace|server|textimage_on|filestream_on|as|select|comment|engine|default|"
      "charset|character|char|collate|auto_increment|row_format|key_block_size|max_rows|min_rows|avg_row_length|"
      "pack_keys|checksum|compression|encryption|data|index|storage|stats_persistent|ignore|replace|(|"
      "distributed|diststyle|distkey|sortkey|compound|interleaved|encode|backup|locality";
  if (!cursor.is_done() && !cursor.at(kOptions) && !cursor.at("@ =") &&
      !cursor.at(cursor.dialect().words.constraining_options))
    cursor.refuse("an option of the table, or ';',");
  Snippet options;
  while (!cursor.is_done() && !starts_query(cursor)) {
    const std::size_t start = cursor.mark();
    if (cursor.at(kStatementStart) || cursor.at("comment on")) cursor.refuse("';'");
    if (cursor.at("comment")) {
      const Span where = cursor.skip().where;
      cursor.accept("=");
      table.description = {cursor.text(), where};
      cursor.accept(",");
    } else if (!cursor.accept("without oids")) {
      cursor.skip();
      options.tokens.insert(options.tokens.end(), cursor.since(start).begin(), cursor.since(start).end());
    }
  }
  if (!options.is_empty() && options.tokens.back().is(",")) options.tokens.pop_back();
  table.options.append(options.tokens);
  catalog.bind(table.options, table, true);
}

void create_table(Session& session, Cursor& cursor, Tokens lead) {
  Catalog& catalog = session.catalog;
  Cursor ahead = cursor;
  ahead.accept("if not exists");
  const QualifiedName name = ahead.qualified_name();
  if (has_word(lead, "temp|temporary") || (name.name.starts_with('#') && cursor.grammar().has(Lexeme::AtVariables))) {
    catalog.temporary_tables.insert(catalog.grammar().identity_of(name.name));
    // Rows may wait in it while their table is made anew.
    if (catalog.journal.step > 0 && !catalog.is_taken(name, Object::Kind::Table)) {
      Object& scratch = catalog.create(Object::Kind::Table, name);
      scratch.has_unknown_columns = true;
      scratch.is_temporary = true;
      note_copies(catalog, scratch, ahead.take_rest());
    }
    catalog.pass_over(fmt::format("temporary table '{}'", name.name), name.where);
    return;
  }
  if (is_kept_by_server(catalog, name, lead, ahead)) return;
  if (Object* old = has_word(lead, "replace") ? catalog.find_relation(name) : nullptr) catalog.drop(*old);
  Object* table = session.create(Object::Kind::Table, cursor);
  if (table == nullptr) return;
  if (has_word(lead, "unlogged")) table->lead = Snippet(lead);

  if (cursor.accept("partition of")) {
    read_partition(session, *table, cursor);
  } else if (cursor.accept("like")) {
    if (const Object* model = copy_from(session, *table, cursor.qualified_name(), kEverything)) {
      table->options = model->options;
      table->description = model->description;
    }
  } else if (cursor.accept("of")) {
    copy_from(session, *table, cursor.qualified_name(), {.inherits = true});
    if (cursor.at("(")) read_table_body(session, *table, cursor.group());
  } else if (cursor.at("(") && !starts_query(cursor)) {
    read_columns(session, *table, cursor);
  } else if (Cursor(cursor).take_until("as|select").size() == Cursor(cursor).take_rest().size()) {
    cursor.refuse("'(' and the table's columns");
  }
  read_table_options(catalog, *table, cursor);
  if (has_word(lead, "foreign|external")) table->options.missing = "SERVER";
  if (!cursor.is_done()) read_query(session, *table, cursor);
}

bool create_index(Session& session, Cursor& cursor, Tokens lead) {
  Constraint index{.kind = Kind::Index, .where = cursor.peek().where, .is_index = true};
  for (const Token& word : lead) {
    if (!word.is(cursor.dialect().words.index_kinds)) return false;
    if (word.is("unique")) index.kind = Kind::Unique;
    if (!word.is("unique|nonclustered")) index.lead.append({&word, 1});
  }
  cursor.accept("concurrently");
  const bool may_exist = cursor.accept("if not exists") || session.is_conditional;
  if (!cursor.at("on")) index.name = cursor.qualified_name().name;
  index.head = Snippet(cursor.take_until("on"));
  cursor.expect("on");
  cursor.accept("only");
  Object* table = session.find_table(cursor.qualified_name());
  if (table == nullptr) return false;
  cursor.accept("using btree");
  index.head.append(cursor.take_until("("));
  index.parts = parse_key_parts(cursor);
  index.tail = Snippet(cursor.take_until(cursor.dialect().words.index_hints));
  if (may_exist && !session.catalog.find_constraints(*table, index.name).empty()) return true;
  session.add_constraint(*table, std::move(index));
  return true;
}

}  // namespace coremodels::sql
