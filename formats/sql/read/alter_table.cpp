#include <fmt/core.h>

#include "core/text/strings.hpp"
#include "formats/sql/read/definitions.hpp"
#include "formats/sql/read/expression.hpp"
#include "formats/sql/read/pieces.hpp"
#include "formats/sql/read/script.hpp"

namespace coremodels::sql {
namespace {

using Kind = Constraint::Kind;

// Applies the actions of one ALTER TABLE. Each returns false for what it does not apply.
class Alteration {
 public:
  Alteration(Session& session, Object& table, bool only)
      : session_(session), catalog_(session.catalog), grammar_(catalog_.grammar()), table_(table), only_(only) {}

  bool apply(Cursor& action) {
    action.accept("with check|nocheck");
    const bool continues = grammar_.has(Syntax::AlterLists) && !verb_.empty();
    if (action.at("add|drop") || !continues) verb_ = lower_case(action.peek().text);
    if (action.accept("add") || verb_ == "add") return add(action);
    if (action.accept("drop") || verb_ == "drop") return drop(action);
    if (action.accept("alter")) return alter(action);
    if (action.at("modify|change")) return redefine(action);
    if (move_object(catalog_, table_, action)) return true;
    if (action.accept("rename")) return rename(action);
    if (action.at("attach|detach partition")) return attach(action);
    if (action.accept("inherit")) return inherit(action);
    if (action.at(forms_.options)) return set_option(action);
    return action.at("check constraint") || action.at("disable|enable keys") || action.at("validate constraint") ||
           action.at("algorithm|lock");
  }

  // A key may come before the column that it names.
  void finish() {
    for (Constraint& constraint : constraints_) {
      const bool is_repeated = session_.is_conditional && !catalog_.find_constraints(table_, constraint.name).empty();
      if (!is_repeated) catalog_.add_constraint(table_, std::move(constraint));
    }
  }

 private:
  std::vector<Object*> family() { return only_ ? std::vector{&table_} : Catalog::with_heirs(table_); }

  bool add(Cursor& action) {
    if (action.at("default") || action.at("constraint @ default")) return add_default(action);
    if (action.at(forms_.other_additions)) return false;
    Cursor ahead = action;
    const std::string name = ahead.accept("constraint") ? ahead.name() : "";
    if (ahead.at("primary key using index") || ahead.at("unique using index")) return promote_index(ahead, name);
    if (starts_constraint(action)) {
      constraints_.push_back(parse_table_constraint(action));
      return true;
    }
    action.accept(table_.is(Object::Kind::Composite) ? "attribute" : "column");
    if (!action.at("(")) return add_column(action);
    read_table_body(session_, table_, action.group());
    return true;
  }

  bool add_column(Cursor& action) {
    const bool may_exist = action.accept("if not exists") || session_.is_conditional;
    ColumnDefinition column{.where = action.peek().where};
    column.name = action.name();
    if (may_exist && catalog_.find_column(table_, column.name) != nullptr) return true;
    parse_column(action, column, constraints_);
    ColumnDefinition& added = catalog_.add_column(table_, std::move(column));
    catalog_.bind(added, table_);
    place(added, action);
    for (Object* heir : family()) {
      if (catalog_.find_column(*heir, added.name) == nullptr) catalog_.add_column(*heir, added).is_inherited = true;
    }
    return true;
  }

  // What is put after a column sorts before all that was put there earlier.
  void place(ColumnDefinition& column, Cursor& action) {
    constexpr std::size_t kDeepest = 1000;
    if (action.is_done()) return;
    const ColumnDefinition* before = action.skip().is("after") ? catalog_.find_column(table_, action.name()) : nullptr;
    column.place = before != nullptr ? before->place : std::vector<std::size_t>{0};
    if (column.place.size() < kDeepest) column.place.push_back(SIZE_MAX - action.peek().where.offset);
    action.expect_end("',' or ';'");
  }

  bool add_default(Cursor& action) {
    const std::string name = action.accept("constraint") ? action.name() : "";
    action.expect("default");
    const Tokens value = take_value(action);
    action.expect("for");
    ColumnDefinition* column = catalog_.find_column(table_, action.name());
    if (column == nullptr) return false;
    column->initial = Snippet(value);
    column->initial_name = name;
    catalog_.bind(*column, table_);
    return true;
  }

  bool promote_index(Cursor& action, const std::string& name) {
    const Kind kind = action.at("unique") ? Kind::Unique : Kind::Primary;
    action.take_until("index");
    action.skip();
    const std::string index_name = action.name();
    const std::vector<Constraint*> found = catalog_.find_constraints(table_, index_name);
    if (found.empty()) return false;
    found.front()->kind = kind;
    found.front()->is_index = false;
    if (!name.empty()) catalog_.rename_constraint(table_, index_name, name);
    return true;
  }

  bool drop(Cursor& action) {
    if (action.accept("primary key")) return drop_constraint("PRIMARY", action.peek());
    if (action.at(forms_.other_drops)) return false;
    const Token& what = action.peek();
    if (action.accept("foreign key") || action.accept(forms_.dropped_constraint)) {
      drops_constraints_ = true;
    } else if (action.accept("column|attribute") || !grammar_.has(Syntax::AlterLists)) {
      drops_constraints_ = false;
    }
    const bool may_be_absent = action.accept("if exists");
    const std::string name = action.name();
    if (drops_constraints_) return drop_constraint(name, what) || may_be_absent;
    return for_column(name,
                      [&](Object& table, ColumnDefinition& column) {
                        catalog_.drop_column(table, column);
                        return true;
                      }) ||
           may_be_absent;
  }

  // In MySQL a foreign key and an index may share a name.
  bool drop_constraint(const std::string& name, const Token& what) {
    bool is_found = false;
    for (Constraint* constraint : catalog_.find_constraints(table_, name)) {
      if (what.is("foreign|index|key") && what.is("foreign") != constraint->is(Kind::Foreign)) continue;
      constraint->kind = Kind::Dropped;
      is_found = true;
    }
    if (is_found || !grammar_.has(Syntax::NamedDefaults)) return is_found;
    for (ColumnDefinition& column : table_.columns) {
      if (grammar_.identity_of(column.initial_name) != grammar_.identity_of(name)) continue;
      column.initial = {};
      is_found = true;
    }
    return is_found;
  }

  template <class Change>
  bool for_column(const std::string& name, Change change) {
    bool is_applied = false;
    for (Object* table : family()) {
      if (ColumnDefinition* column = catalog_.find_column(*table, name)) is_applied |= change(*table, *column);
    }
    return is_applied;
  }

  bool alter(Cursor& action) {
    if (!action.accept("column|attribute") && action.at("constraint|check|index")) return false;
    const std::string name = action.name();
    return for_column(name, [&](Object& table, ColumnDefinition& column) {
      Cursor change = action;
      column.is_inherited &= &table != &table_;
      return alter_column(session_, table, column, change);
    });
  }

  // MySQL's MODIFY and CHANGE say the whole column anew.
  bool redefine(Cursor& action) {
    const bool renames = action.skip().is("change");
    action.accept("column");
    action.accept("if exists");
    ColumnDefinition* column = catalog_.find_column(table_, action.name());
    if (column == nullptr) return false;
    if (renames) catalog_.rename_column(table_, *column, action.name());
    *column = {.id = column->id, .name = column->name, .where = column->where, .place = column->place};
    parse_column(action, *column, constraints_);
    catalog_.bind(*column, table_);
    place(*column, action);
    return true;
  }

  bool rename(Cursor& action) {
    const bool is_constraint = action.accept(forms_.renamed_constraint);
    action.accept("column|attribute");
    const std::string from = action.name();
    action.expect("to");
    const std::string to = action.name();
    if (is_constraint) catalog_.rename_constraint(table_, from, to);
    return is_constraint || for_column(from, [&](Object& table, ColumnDefinition& column) {
             catalog_.rename_column(table, column, to);
             return true;
           });
  }

  bool attach(Cursor& action) {
    const bool attaches = action.skip().is("attach");
    action.skip();
    Object* part = catalog_.find_relation(action.qualified_name());
    if (part == nullptr || (attaches && !adopt(table_, *part))) return false;
    if (!attaches) std::erase(table_.heirs, part);
    part->whole = attaches ? &table_ : nullptr;
    part->bound = Snippet(action.take_rest());
    return true;
  }

  bool inherit(Cursor& action) {
    Object* parent = catalog_.find_relation(action.qualified_name());
    if (parent == nullptr || !adopt(*parent, table_)) return false;
    table_.parents.push_back(parent);
    return true;
  }

  // False if that would make a cycle.
  static bool adopt(Object& parent, Object& heir) {
    const std::vector<Object*> below = Catalog::with_heirs(heir);
    if (std::find(below.begin(), below.end(), &parent) != below.end()) return false;
    parent.heirs.push_back(&heir);
    return true;
  }

  // Options follow the partitions, if there are any, and there they could not be said again.
  bool set_option(Cursor& action) {
    Cursor present(table_.options.tokens, grammar_, {});
    present.take_until("partition by");
    if (!present.is_done() && !action.at("comment")) return false;
    read_table_options(catalog_, table_, action);
    return true;
  }

  Session& session_;
  Catalog& catalog_;
  Grammar grammar_;
  const Alter& forms_ = grammar_.dialect->alter;
  Object& table_;
  bool only_;
  std::string verb_;
  bool drops_constraints_ = true;
  std::vector<Constraint> constraints_;
};

void retype(Catalog& catalog, Object& table, ColumnDefinition& column, Cursor& cursor) {
  column.type = Snippet(take_type(cursor));
  column.user_type = nullptr;
  std::erase_if(column.clauses, [](const Snippet& clause) { return clause.tokens[0].is("collate"); });
  const std::size_t start = cursor.mark();
  if (cursor.accept("collate @")) column.clauses.emplace_back(cursor.since(start));
  catalog.bind(column, table);
}

}  // namespace

bool alter_column(Session& session, Object& table, ColumnDefinition& column, Cursor& cursor) {
  if (cursor.at("set|drop not null")) {
    column.is_nullable = cursor.at("drop");
  } else if (cursor.at("set|drop default")) {
    const bool sets = cursor.accept("set default");
    column.initial = Snippet(sets ? take_value(cursor) : Tokens());
    column.is_generated = !column.generator.is_empty();
    session.catalog.bind(column, table);
  } else if (cursor.accept("drop identity")) {
    column.is_generated = false;
    column.generator = {};
  } else if (cursor.accept("drop expression")) {
    column.formula = {};
  } else if (cursor.accept("add")) {
    return parse_generator(cursor, column);
  } else if (cursor.accept("type") || cursor.accept("set data type")) {
    retype(session.catalog, table, column, cursor);
  } else if (cursor.grammar().has(Syntax::RestatedColumns) && !cursor.at("drop")) {
    retype(session.catalog, table, column, cursor);
    column.is_nullable = !cursor.at("not null");
  } else {
    return false;
  }
  return true;
}

bool move_object(Catalog& catalog, Object& object, Cursor& cursor) {
  if (cursor.accept("set schema")) {
    catalog.rename(object, cursor.name(), object.name);
    return true;
  }
  Cursor ahead = cursor;
  const bool is_short_form = ahead.accept("rename @") && ahead.is_done() && cursor.accept("rename");
  if (!is_short_form && !cursor.accept("rename to|as")) return false;
  const QualifiedName name = cursor.qualified_name();
  catalog.rename(object, name.scope.empty() ? object.scope : name.scope, name.name);
  return true;
}

bool alter_members(Session& session, Object& table, Cursor& cursor, bool only) {
  Alteration alteration(session, table, only);
  for (Cursor& action : cursor.items()) {
    if (action.is_done()) action.refuse("what to alter");
    const Tokens tokens = Cursor(action).take_rest();
    if (alteration.apply(action)) continue;
    table.unread.push_back(lost_fact(Feature::Unread, tokens[0].where,
                                     fmt::format("The change \"{}\" is passed over.", excerpt_of(tokens))));
  }
  alteration.finish();
  return true;
}

bool alter_table(Session& session, Cursor& cursor) {
  cursor.accept("if exists");
  const bool only = cursor.accept("only");
  Object* table = session.catalog.find_relation(cursor.qualified_name());
  cursor.accept("*");
  return table != nullptr && alter_members(session, *table, cursor, only);
}

}  // namespace coremodels::sql
