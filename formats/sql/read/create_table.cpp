#include <fmt/core.h>

#include "core/compare/unread.hpp"
#include "core/text/error.hpp"
#include "core/text/limits.hpp"
#include "formats/sql/read/definitions.hpp"
#include "formats/sql/read/expression.hpp"
#include "formats/sql/read/plain_form.hpp"
#include "formats/sql/read/queries.hpp"
#include "formats/sql/read/script.hpp"
#include "formats/sql/read/unread.hpp"

namespace coremodels::sql {
namespace {

// What a table takes from another besides its columns.
struct Copying {
  bool defaults = false;
  bool identity = false;
  bool formulas = false;
  bool checks = false;
  bool keys = false;
  bool comments = false;
  bool inherits = false;
  bool not_null = true;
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
  if (!wanted.not_null) column.is_nullable.reset();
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
    const bool is_key = constraint.is(Constraint::Kind::Primary) || constraint.is(Constraint::Kind::Unique) ||
                        constraint.is(Constraint::Kind::Index);
    if (is_key ? !wanted.keys
               : !wanted.checks || !constraint.is(Constraint::Kind::Check) || !constraint.tail.is_empty())
      continue;
    if (!wanted.inherits) constraint.name.clear();
    catalog.add_constraint(table, std::move(constraint));
  }
  if (wanted.inherits) model->heirs.push_back(&table);
  return model;
}

// `n Nested(a T)` is the column `n.a Array(T)`.
void spread_column(Catalog& catalog, Object& table, const ColumnDefinition& whole) {
  Cursor type(Tokens(whole.type.tokens).subspan(1), catalog.grammar(), whole.where);
  const std::string_view list = type.dialect().nesting.list;
  for (Cursor& member : type.group().items()) {
    ColumnDefinition column = whole;
    const Span where = column.where = member.peek().where;
    column.name += "." + member.name();
    const Tokens item = take_type(member);
    const auto width = static_cast<std::uint32_t>(item.size() + 2);
    std::vector<Token>& tokens = column.type.tokens;
    tokens = {{.kind = Token::Kind::Word, .text = list.substr(0, list.find('(')), .where = where},
              {.kind = Token::Kind::Symbol, .width = width, .text = "(", .where = where}};
    tokens.insert(tokens.end(), item.begin(), item.end());
    tokens[2].follows_space = false;
    tokens.push_back({.kind = Token::Kind::Symbol, .text = ")", .where = where});
    catalog.add_column(table, std::move(column));
  }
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
    const bool is_spread = item.at(item.dialect().nesting.spread) && item.peek(1).is("(");
    parse_column(item, column, constraints);
    if (is_spread) {
      spread_column(catalog, table, column);
    } else {
      catalog.add_column(table, std::move(column));
    }
  }
  item.expect_end("a constraint, ',' or ')'");
}

void read_query(Session& session, Object& table, Cursor& cursor, const std::vector<std::string>& names) {
  cursor.accept("as");
  const Tokens whole = Cursor(cursor).take_rest();
  note_copies(session.catalog, table, whole);
  Cursor query = cursor.at("()") ? cursor.group() : cursor;
  if (names.empty() && (query.accept("table") || query.accept("select * from"))) {
    Cursor from = query;
    if (query.accept("@") && (query.is_done() || query.at("where|limit|with|order")) &&
        find_other_relation(session.catalog, Cursor(from).qualified_name()) == nullptr) {
      copy_from(session, table, from.qualified_name(), {.not_null = cursor.grammar().has(Syntax::LikeCopiesAll)});
      return;
    }
  }
  if (!add_query_columns(session.catalog, table, whole, names))
    leave_open(table, "a query", plain_form(whole, cursor.grammar()), query.peek().where);
  session.copied += 10 * table.columns.size();
  if (session.copied > kMaxGrowth) throw InputError(table.where, "Too many columns are copied from other tables.");
}

void read_partition(Session& session, Object& table, Cursor& cursor) {
  table.whole = copy_from(session, table, cursor.qualified_name(), {.inherits = true});
  if (cursor.at("(")) read_table_body(session, table, cursor.group());
  const Tokens bound = cursor.take_until("partition by");
  if (bound.empty()) cursor.refuse("FOR VALUES");
  table.bound = Snippet(bound);
}

// `(a, b) AS SELECT …`, where a warehouse's options may stand before the AS.
bool has_only_names(Cursor cursor) {
  if (!cursor.at("( @ ,|)") && !cursor.at("( @ comment")) return cursor.at("() as") && !cursor.at("( @ @");
  cursor.skip();
  if (cursor.grammar().has(Syntax::OpenOptions)) cursor.take_until("as");
  return cursor.at("as");
}

void read_columns(Session& session, Object& table, Cursor& cursor) {
  const bool are_names = has_only_names(cursor);
  const Cursor body = cursor.group();
  if (are_names) return;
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

// PARTITIONED BY (a T) declares the column, and is then the same as with its name alone.
void read_partition_columns(Catalog& catalog, Object& table, Cursor& cursor, Snippet& options) {
  const std::size_t start = cursor.mark();
  cursor.accept("partitioned by");
  std::vector<Cursor> items = cursor.group().items();
  const Tokens whole = cursor.since(start);
  const std::size_t open = options.tokens.size() + 2;
  options.append(whole.first(3));
  for (Cursor& item : items) {
    std::vector<Constraint> constraints;
    const Tokens given = Cursor(item).take_rest();
    const bool declares = item.at("@ @");
    if (declares) read_column(catalog, table, item, constraints);
    if (&item != items.data())
      options.tokens.push_back({.kind = Token::Kind::Symbol, .text = ",", .where = whole[0].where});
    options.tokens.insert(options.tokens.end(), given.begin(), declares ? given.begin() + 1 : given.end());
  }
  options.tokens.push_back(whole.back());
  options.tokens[open].width = static_cast<std::uint32_t>(options.tokens.size() - open);
}

// Those that may stand before the columns.
Snippet take_early_options(Cursor& cursor) {
  Snippet options;
  for (std::size_t start = cursor.mark(); cursor.grammar().has(Syntax::OpenOptions); start = cursor.mark()) {
    if (cursor.accept("on cluster @") || cursor.accept("uuid @") || cursor.accept("copy grants")) continue;
    if (!cursor.at("cluster by () (") && !cursor.at("cluster by linear () (")) break;
    cursor.take_until("(");
    cursor.skip();
    options.append(cursor.since(start));
  }
  return options;
}

bool starts_copy(Cursor& cursor) {
  if (cursor.accept("like")) return true;
  if (!cursor.grammar().has(Syntax::OpenOptions)) return false;
  const bool names_table = cursor.at("as @") && !cursor.at("as select|with|from|table|values");
  return cursor.accept("deep|shallow clone") || cursor.accept("clone|copy") || (names_table && cursor.accept("as"));
}

void read_copy(Session& session, Object& table, Cursor& cursor) {
  if (const Object* model = copy_from(session, table, cursor.qualified_name(), kEverything)) {
    if (!cursor.at("engine")) table.options = model->options;
    table.settings = model->settings;
    table.description = model->description;
  }
  if (cursor.accept("for system_time as of")) cursor.take_until("options");  // it only picks the rows
}

bool starts_query(const Cursor& cursor) {
  return (cursor.at("as|select") && !cursor.at("as node|edge|filetable")) || cursor.at("( select");
}

std::vector<std::string> names_for_query(Cursor cursor) {
  if (!has_only_names(cursor) || starts_query(cursor)) return {};
  std::vector<Cursor> items = cursor.group().items();
  const bool are_names = std::ranges::all_of(items, [](const Cursor& item) { return item.at_name(); });
  return are_names ? collect(items, [](Cursor item) { return item.name(); }) : std::vector<std::string>();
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
    if (constraint.is(Constraint::Kind::Primary) && std::exchange(has_primary, true)) {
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
      !cursor.at(cursor.dialect().words.constraining_options) && !cursor.at(cursor.dialect().words.table_options))
    cursor.refuse("an option of the table, or ';',");
  Snippet options;
  while (!cursor.is_done() && !starts_query(cursor)) {
    const std::size_t start = cursor.mark();
    if (cursor.at(kStatementStart) || cursor.at("comment on")) cursor.refuse("';'");
    if (parse_settings(cursor, table.settings, table.description)) continue;
    if (cursor.at("partitioned by (")) {
      read_partition_columns(catalog, table, cursor, options);
    } else if (cursor.at("comment")) {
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
  take_checks_from_settings(catalog, table);
}

void create_table(Session& session, Cursor& cursor, Tokens lead) {
  Catalog& catalog = session.catalog;
  Cursor ahead = cursor;
  ahead.accept("if not exists");
  const QualifiedName name = ahead.qualified_name();
  const std::vector<std::string> names = names_for_query(ahead);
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
  if (Object* old = has_word(lead, cursor.dialect().nests() ? "replace|alter|refresh" : "replace")
                        ? catalog.find_relation(name)
                        : nullptr)
    catalog.drop(*old);
  Object* table = session.create(Object::Kind::Table, cursor);
  if (table == nullptr) return;
  for (const Token& word : lead) {
    if (word.is(cursor.dialect().words.table_kinds)) table->lead.append({&word, 1});
  }
  table->options = take_early_options(cursor);
  const bool has_open_options = cursor.grammar().has(Syntax::OpenOptions);

  if (cursor.accept("partition of")) {
    read_partition(session, *table, cursor);
  } else if (starts_copy(cursor)) {
    read_copy(session, *table, cursor);
  } else if (cursor.accept("of")) {
    copy_from(session, *table, cursor.qualified_name(), {.inherits = true});
    if (cursor.at("(")) read_table_body(session, *table, cursor.group());
  } else if (cursor.at("(") && !starts_query(cursor)) {
    read_columns(session, *table, cursor);
  } else if (Cursor(cursor).take_until("as|select").size() == Cursor(cursor).take_rest().size()) {
    if (!has_open_options || !cursor.at("using|options|with|location")) cursor.refuse("'(' and the table's columns");
    leave_open(*table, "its files", plain_form(Cursor(cursor).take_rest(), cursor.grammar()), name.where);
  }
  read_table_options(catalog, *table, cursor);
  if (has_word(lead, "foreign|external|dynamic|iceberg") && table->lead.is_empty()) table->options.missing = "SERVER";
  if (has_open_options && !table->columns.empty()) return note_copies(catalog, *table, cursor.take_rest());
  if (!cursor.is_done()) read_query(session, *table, cursor, names);
}

bool create_index(Session& session, Cursor& cursor, Tokens lead) {
  Constraint index{.kind = Constraint::Kind::Index, .where = cursor.peek().where, .is_index = true};
  for (const Token& word : lead) {
    if (!word.is(cursor.dialect().words.index_kinds)) return false;
    if (word.is("unique")) index.kind = Constraint::Kind::Unique;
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
