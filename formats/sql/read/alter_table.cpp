#include <fmt/core.h>

#include "core/compare/unread.hpp"
#include "core/text/strings.hpp"
#include "formats/sql/read/definitions.hpp"
#include "formats/sql/read/expression.hpp"
#include "formats/sql/read/pieces.hpp"
#include "formats/sql/read/plain_form.hpp"
#include "formats/sql/read/script.hpp"
#include "formats/sql/read/unread.hpp"

namespace coremodels::sql {
namespace {

constexpr std::string_view kCollating = "collate|character|char|charset";

// Applies the actions of one ALTER TABLE. Each returns false for what it does not apply.
class Alteration {
 public:
  Alteration(Session& session, Object& table, bool only)
      : session_(session), catalog_(session.catalog), grammar_(catalog_.grammar()), table_(table), only_(only) {}

  bool apply(Cursor& action) {
    action.accept("with check|nocheck");
    if (grammar_.has(Syntax::OpenOptions)) {
      if (alter_in_warehouse(session_, table_, action)) return true;
      if (action.at("add columns (")) return add_columns(action);
      // What is left of these concerns a member of a nested column, or how rows are stored.
      if (action.at("modify|change") || action.at("add columns") || names_a_member(action)) return false;
    }
    const bool is_of_column = action.at("add|drop|alter|rename column") || action.at("modify|change");
    if (!is_of_column) catalog_.journal.note(Journal::Deed::Altered, {&table_, 0}, table_.name);
    const bool continues = grammar_.has(Syntax::AlterLists) && !verb_.empty();
    if (action.at("add|drop") || !continues) verb_ = lower_case(action.peek().text);
    if (action.accept("add") || verb_ == "add") return add(action);
    if (action.accept("drop") || verb_ == "drop") return drop(action);
    if (action.accept("alter")) return alter(action);
    if (action.at("modify|change")) return redefine(action);
    if (takes_a_used_name(action) || move_object(catalog_, table_, action)) return true;
    if (action.accept("rename")) return rename(action);
    if (action.at("attach|detach partition")) return attach(action);
    if (action.accept("inherit")) return inherit(action);
    if (action.at(forms_.options)) return set_option(action);
    if (action.at("check|nocheck constraint")) return switch_constraints(action);
    if (action.accept("convert to")) return convert(action);
    return action.at("disable|enable keys") || action.at("validate constraint") || action.at("algorithm|lock");
  }

  // A key may come before the column that it names.
  void finish() {
    for (Constraint& constraint : constraints_) {
      const bool is_repeated = session_.is_conditional && !catalog_.find_constraints(table_, constraint.name).empty();
      if (!is_repeated) session_.add_constraint(table_, std::move(constraint));
    }
  }

 private:
  static bool names_a_member(Cursor action) {
    return action.accept("add|drop|rename|alter column") && action.peek(1).is(".");
  }

  std::vector<Object*> family() { return only_ ? std::vector{&table_} : Catalog::with_heirs(table_); }

  bool takes_a_used_name(Cursor action) {
    if (!action.accept("rename to")) return false;
    const std::string name = action.qualified_name().name;
    const Object* other = catalog_.find_relation({table_.scope, name});
    return other != nullptr && other != &table_ && session_.fail(&table_, fmt::format("'{}' is already there", name));
  }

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

  bool add_columns(Cursor& action) {
    action.accept("add columns");
    bool is_whole = true;
    for (Cursor& item : action.group().items()) is_whole &= !item.peek(1).is(".") && add_column(item);
    return is_whole;
  }

  bool add_column(Cursor& action) {
    const bool may_exist = action.accept("if not exists") || (session_.is_conditional && !session_.is_migration);
    ColumnDefinition column{.where = action.peek().where};
    column.name = action.name();
    if (catalog_.find_column(table_, column.name) != nullptr &&
        (may_exist || session_.fail(&table_, fmt::format("'{}' already has a column '{}'", table_.name, column.name))))
      return true;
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
    const Constraint::Kind kind = action.at("unique") ? Constraint::Kind::Unique : Constraint::Kind::Primary;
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
    if (may_be_absent && catalog_.find_column(table_, name) == nullptr) return true;
    return for_column(name, [&](Object& table, ColumnDefinition& column) {
      catalog_.drop_column(table, column);
      return true;
    });
  }

  // In MySQL a foreign key and an index may share a name.
  bool drop_constraint(const std::string& name, const Token& what) {
    bool is_found = false;
    for (Constraint* constraint : catalog_.find_constraints(table_, name)) {
      if (what.is("foreign|index|key") && what.is("foreign") != constraint->is(Constraint::Kind::Foreign)) continue;
      catalog_.drop_constraint(table_, *constraint);
      is_found = true;
    }
    if (is_found) return true;
    const auto is_it = [&](const std::string& own) { return grammar_.identity_of(own) == grammar_.identity_of(name); };
    for (ColumnDefinition& column : table_.columns) {
      if (column.id == 0) continue;
      if (grammar_.has(Syntax::NamedDefaults) && is_it(column.initial_name)) {
        column.initial = {};
        return true;
      }
      if (is_it(column.not_null_name.empty() ? made_up_name(table_.name, column.name, "not_null", grammar_)
                                             : column.not_null_name)) {
        column.is_nullable = true;
        catalog_.journal.note_always(Journal::Deed::Altered, {&table_, column.id}, column.name);
        return true;
      }
    }
    return false;
  }

  bool switch_constraints(Cursor& action) {
    const bool is_off = action.skip().is("nocheck");
    action.skip();
    if (!action.at("all")) return switch_constraint(action.name(), is_off) || !is_off;
    for (Constraint& constraint : table_.constraints) switch_to(is_off, constraint);
    return true;
  }

  bool switch_constraint(const std::string& name, bool is_off) {
    const std::vector<Constraint*> found = catalog_.find_constraints(table_, name);
    for (Constraint* constraint : found) switch_to(is_off, *constraint);
    return !found.empty();
  }

  void switch_to(bool is_off, Constraint& constraint) {
    if (!constraint.is(Constraint::Kind::Foreign) && !constraint.is(Constraint::Kind::Check)) return;
    std::vector<Token>& tail = constraint.tail.tokens;
    const bool was_made_off = tail.size() >= 2 && tail.back().is("enforced");
    if (was_made_off && !is_off) tail.resize(tail.size() - 2);
    constraint.is_off = is_off;
    if (is_off || was_made_off) catalog_.journal.note_always(Journal::Deed::Altered, {&table_, 0}, table_.name);
  }

  // Each column of text takes the character set and collation, and so does the table.
  bool convert(Cursor& action) {
    for (ColumnDefinition& column : table_.columns)
      std::erase_if(column.clauses, [](const Snippet& clause) { return clause.tokens[0].is(kCollating); });
    Snippet options;
    for (Cursor old(table_.options.tokens, grammar_, {}); !old.is_done();) {
      const std::size_t start = old.mark();
      old.accept("default");
      if (old.accept("character|char set") || old.accept("charset|collate")) {
        old.accept("=");
        old.skip();
      } else {
        old.skip();
        options.tokens.insert(options.tokens.end(), old.since(start).begin(), old.since(start).end());
      }
    }
    table_.options = Snippet(action.take_rest());
    table_.options.append(options.tokens);
    catalog_.bind(table_.options, table_, true);
    catalog_.journal.note_always(Journal::Deed::Altered, {&table_, 0}, table_.name);
    return true;
  }

  template <class Change>
  bool for_column(const std::string& name, Change change) {
    bool is_applied = false;
    session_.lacks_column(table_, name);
    for (Object* table : family()) {
      ColumnDefinition* column = catalog_.find_column(*table, name);
      if (column == nullptr) continue;
      catalog_.journal.note(Journal::Deed::Altered, {table, column->id}, column->name);
      is_applied |= change(*table, *column);
    }
    return is_applied;
  }

  bool alter(Cursor& action) {
    if (action.at("constraint|check @ enforced") || action.at("constraint|check @ not enforced")) {
      action.skip();
      const std::string name = action.name();
      return switch_constraint(name, action.at("not"));
    }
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
    const bool may_be_absent = action.accept("if exists");
    const std::string name = action.name();
    ColumnDefinition* column = catalog_.find_column(table_, name);
    if (column == nullptr && !may_be_absent) session_.lacks_column(table_, name);
    if (column == nullptr) return may_be_absent;
    catalog_.journal.note(Journal::Deed::Altered, {&table_, column->id}, column->name);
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
    action.accept("if exists");
    const std::string from = action.name();
    action.expect("to");
    const std::string to = action.name();
    if (is_constraint) catalog_.rename_constraint(table_, from, to);
    return is_constraint || for_column(from, [&](Object& table, ColumnDefinition& column) {
             const ColumnDefinition* other = catalog_.find_column(table, to);
             if (other == nullptr || other == &column ||
                 !session_.fail(&table, fmt::format("'{}' already has a column '{}'", table.name, to)))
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
  bool drops_constraints_ = !grammar_.has(Syntax::OpenOptions);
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
    column.not_null_name.clear();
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
    if (session.is_settled) continue;
    const std::string form = plain_form(tokens, cursor.grammar());
    table.unread.push_back(UnreadPart::make("", "alteration", bearing_of_action({tokens, cursor.grammar(), {}}),
                                            without_secrets(form), form, tokens[0].where));
  }
  alteration.finish();
  return true;
}

bool alter_table(Session& session, Cursor& cursor) {
  const bool may_be_absent = cursor.accept("if exists");
  const bool only = cursor.accept("only");
  const QualifiedName name = cursor.qualified_name();
  // A sequence or an index may be altered as a table, and a serial column makes one that is not known here.
  const bool is_other = name.name.ends_with("_seq") || session.catalog.table_of_index(name) != nullptr;
  Object* table = session.find_table(name, !may_be_absent && !is_other);
  cursor.accept("*");
  cursor.accept("on cluster @");
  return table != nullptr && alter_members(session, *table, cursor, only);
}

}  // namespace coremodels::sql
