#include "formats/sql/read/catalog.hpp"

#include <fmt/core.h>

#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "formats/sql/read/pieces.hpp"

namespace coremodels::sql {
namespace {

const char* label_of(const Constraint& constraint) {
  if (constraint.is_index) return "idx";
  if (constraint.is(Constraint::Kind::Unique)) return "key";
  return constraint.is(Constraint::Kind::Foreign) ? "fkey" : "check";
}

}  // namespace

void Snippet::append(Tokens more) {
  const std::size_t first = tokens.size();
  tokens.insert(tokens.end(), more.begin(), more.end());
  if (!more.empty()) tokens[first].follows_space = true;
}

const ColumnDefinition* Object::column(ColumnId id) const {
  const auto found = column_at.find(id);
  return found != column_at.end() ? &columns[found->second] : nullptr;
}

std::vector<const ColumnDefinition*> Object::live_columns() const {
  std::vector<const ColumnDefinition*> live;
  for (const ColumnDefinition& one : columns) {
    if (one.id != 0) live.push_back(&one);
  }
  std::stable_sort(live.begin(), live.end(), [](const auto* a, const auto* b) { return a->place < b->place; });
  return live;
}

std::string Catalog::plain_scope(const std::string& scope) const {
  const std::string identity = grammar_.identity_of(scope);
  for (const Dialect* row : grammar_.is_settled ? std::span(&grammar_.dialect, 1) : listed_dialects()) {
    if (grammar_.is_settled && identity == row->names.usual_schema) return "";
    if (identity == row->names.default_schema && (grammar_.is_settled || row->marks.proofs.empty())) return "";
  }
  return scope;
}

std::string Catalog::placed(const std::string& scope, const QualifiedName& name) const {
  const std::string& wanted = name.database.empty() ? database : name.database;
  const auto home = wanted.empty() ? homes_.end() : homes_.find(grammar_.identity_of(scope));
  return home == homes_.end() || home->second == grammar_.identity_of(wanted) ? scope : wanted + "." + scope;
}

std::string Catalog::scope_for(const QualifiedName& name) const {
  const std::string& given = name.scope.empty() ? enclosing_scope : name.scope;
  const std::string scope = placed(given.empty() ? search_path_.front() : plain_scope(given), name);
  const auto met = by_scope_.find(grammar_.identity_of(scope));
  const bool has_spelling = met != by_scope_.end() && grammar_.identity_of(met->second[0]->scope) == met->first;
  return has_spelling ? met->second[0]->scope : scope;
}

void Catalog::set_search_path(const std::vector<std::string>& scopes) {
  constexpr std::size_t kLongest = 64;
  has_search_path_ = scopes != std::vector<std::string>{""};
  search_path_.clear();
  for (const std::string& scope : scopes) {
    if (!is_one_of(scope, {"", "$user", "pg_catalog", "pg_temp"}) && search_path_.size() < kLongest) {
      search_path_.push_back(plain_scope(scope));
    }
  }
  search_path_.emplace_back();
}

std::string Catalog::key_of(std::string_view scope, std::string_view name, bool is_type) const {
  return grammar_.identity_of(std::string(is_type ? "+" : "-").append(scope).append("\n").append(name));
}

Object* Catalog::find(const QualifiedName& name, bool is_type) const {
  if (name.scope.empty() && !enclosing_scope.empty()) {
    if (Object* sibling = find({enclosing_scope, name.name}, is_type)) return sibling;
  }
  const std::array given{name.scope.empty() ? "" : plain_scope(name.scope)};
  for (const std::string& scope : name.scope.empty() ? search_path_ : std::span<const std::string>(given)) {
    Object* found = nullptr;
    // MySQL may have two tables whose names differ only in case.
    for (auto [at, end] = by_name_.equal_range(key_of(placed(scope, name), name.name, is_type)); at != end; ++at) {
      if (found == nullptr || at->second->name == name.name) found = at->second;
    }
    if (found != nullptr) return found;
  }
  return nullptr;
}

bool Catalog::is_taken(const QualifiedName& name, Object::Kind kind) const {
  const bool is_type = kind != Object::Kind::Table && kind != Object::Kind::Sequence;
  const auto [first, end] = by_name_.equal_range(key_of(scope_for(name), name.name, is_type));
  return std::any_of(first, end, [&](const auto& entry) {
    return !grammar_.has(Syntax::CaseSensitiveTables) || entry.second->name == name.name;
  });
}

void Catalog::enter(Object& object) {
  by_name_.emplace(key_of(object.scope, object.name, object.is_type()), &object);
  by_scope_[grammar_.identity_of(object.scope)].push_back(&object);
}

void Catalog::leave(const Object& object) {
  const auto [first, end] = by_name_.equal_range(key_of(object.scope, object.name, object.is_type()));
  const auto found = std::find_if(first, end, [&](const auto& entry) { return entry.second == &object; });
  if (found != end) by_name_.erase(found);
}

Object& Catalog::create(Object::Kind kind, const QualifiedName& name) {
  Object& object = objects_.emplace_back();
  object.kind = kind;
  object.scope = scope_for(name);
  object.database = name.database.empty() ? database : name.database;
  if (!object.database.empty())
    homes_.try_emplace(grammar_.identity_of(object.scope), grammar_.identity_of(object.database));
  object.name = name.name;
  object.where = name.where;
  journal.note_birth({&object, 0});
  enter(object);
  return object;
}

void Catalog::rename(Object& object, const std::string& scope, const std::string& name) {
  if (name != object.name) journal.note_rename({&object, 0}, object.name);
  if (name == object.name) journal.note(Journal::Deed::Altered, {&object, 0}, name);
  leave(object);
  object.scope = plain_scope(scope);
  object.name = name;
  enter(object);
  for (const auto& [constraint, at] : object.constraint_named)
    by_index_[key_of(object.scope, constraint, false)] = &object;
}

void Catalog::drop(Object& object, bool cascades) {
  for (Object* gone : with_heirs(object)) {
    leave(*gone);
    gone->is_dropped = true;
    journal.note(Journal::Deed::Emptied, {gone, 0}, gone->name);
    others.drop_users_of(gone, cascades);
  }
  if (!cascades || !object.is_type()) return;
  for_each_column_of(object, [&](Object& table, ColumnDefinition& column) {
    if (!table.is(Object::Kind::Domain)) drop_column(table, column);
  });
}

void Catalog::for_each_column_of(const Object& type, const std::function<void(Object&, ColumnDefinition&)>& visit) {
  for (Object& table : objects_) {
    for (ColumnDefinition& column : table.columns) {
      if (!table.is_dropped && column.id != 0 && column.user_type == &type) visit(table, column);
    }
  }
}

void Catalog::drop_temporary_tables() {
  for (; first_of_session_ < objects_.size(); ++first_of_session_) {
    Object& table = objects_[first_of_session_];
    if (table.is_temporary && !table.is_dropped) drop(table);
  }
  temporary_tables.clear();
}

void Catalog::rename_schema(const std::string& from, const std::string& to) {
  const std::string identity = grammar_.identity_of(plain_scope(from));
  if (auto definition = schemas.extract(from); !definition.empty()) schemas[to] = definition.mapped();
  const auto members = by_scope_.extract(identity);
  for (Object* object : members.empty() ? std::vector<Object*>() : members.mapped()) {
    if (!object->is_dropped && grammar_.identity_of(object->scope) == identity) rename(*object, to, object->name);
  }
}

bool Catalog::has_schema(const std::string& scope) const {
  return plain_scope(scope).empty() || schemas.contains(scope) || by_scope_.contains(grammar_.identity_of(scope));
}

void Catalog::drop_schema(const std::string& scope) {
  const std::string identity = grammar_.identity_of(plain_scope(scope));
  const auto members = by_scope_.extract(identity);
  if (members.empty()) return;
  for (Object* object : members.mapped()) {
    if (!object->is_dropped && grammar_.identity_of(object->scope) == identity) drop(*object, true);
  }
}

std::vector<Object*> Catalog::with_heirs(Object& table) {
  std::vector<Object*> family{&table};
  std::unordered_set<const Object*> seen{&table};
  for (std::size_t at = 0; at < family.size(); ++at) {
    const std::vector<Object*>& heirs = family[at]->heirs;
    std::copy_if(heirs.begin(), heirs.end(), std::back_inserter(family),
                 [&](const Object* heir) { return !heir->is_dropped && seen.insert(heir).second; });
  }
  return family;
}

ColumnId Catalog::id_of(const Object& table, std::string_view name) const {
  const auto found = table.column_named.find(grammar_.identity_of(name));
  return found != table.column_named.end() ? found->second : 0;
}

ColumnDefinition* Catalog::find_column(Object& table, std::string_view name) const {
  return table.column(id_of(table, name));
}

ColumnDefinition& Catalog::add_column(Object& table, ColumnDefinition column) {
  if (column.id == 0 || table.column_at.contains(column.id)) column.id = ++last_column_;
  if (!table.column_named.try_emplace(grammar_.identity_of(column.name), column.id).second) {
    throw InputError(column.where, fmt::format("'{}' already has a column '{}'.", table.name, column.name));
  }
  table.column_at[column.id] = table.columns.size();
  column.place = {table.columns.size() + 1};
  journal.note_birth({&table, column.id});
  return table.columns.emplace_back(std::move(column));
}

void Catalog::rename_column(Object& table, ColumnDefinition& column, std::string name) {
  if (const ColumnId other = id_of(table, name); other != 0 && other != column.id) {
    throw InputError(column.where, fmt::format("'{}' is renamed to '{}', which the table has.", column.name, name));
  }
  if (name != column.name) journal.note_rename({&table, column.id}, column.name);
  table.column_named.erase(grammar_.identity_of(column.name));
  table.column_named[grammar_.identity_of(name)] = column.id;
  column.name = std::move(name);
}

void Catalog::drop_column(Object& table, ColumnDefinition& column) {
  journal.note(Journal::Deed::Emptied, {&table, column.id}, column.name);
  table.column_named.erase(grammar_.identity_of(column.name));
  table.column_at.erase(std::exchange(column.id, 0));
}

std::string made_up_name(std::string_view table, std::string_view columns, std::string_view label,
                         const Grammar& grammar) {
  const std::size_t room = grammar.dialect->limits.name - label.size() - (columns.empty() ? 1 : 2);
  while (grammar.has(Syntax::CutsLongNames) && table.size() + columns.size() > room)
    (table.size() > columns.size() ? table : columns).remove_suffix(1);
  return fmt::format("{}_{}{}{}", table, columns, columns.empty() ? "" : "_", label);
}

// The name by which a later statement can drop a constraint that was given none.
std::string Catalog::implied_name(Object& table, const Constraint& constraint) const {
  using enum Constraint::Kind;
  const std::size_t number = ++table.unnamed_count[constraint.kind];
  const Names& names = grammar_.dialect->names;
  if (constraint.is(Primary))
    return names.primary_key.empty() ? made_up_name(table.name, "", "pkey", grammar_) : std::string(names.primary_key);
  const std::vector<Token>& words = constraint.head.tokens;
  if (constraint.is(Other) && words.size() > 1 && words[0].is(grammar_.dialect->words.table_lines))
    return grammar_.name_of(words[1]);
  if (!names.numbered_check.empty()) {
    if (!constraint.is(Foreign) && !constraint.parts.empty()) return constraint.parts.front().name;
    return fmt::format("{}{}{}", table.name, constraint.is(Foreign) ? names.numbered_reference : names.numbered_check,
                       number);
  }
  std::vector<std::string> columns;
  for (const KeyPart& part : constraint.parts) {
    const bool is_call = part.name.empty() && part.whole.tokens[0].is_name();
    columns.push_back(is_call ? grammar_.name_of(part.whole.tokens[0]) : part.name.empty() ? "expr" : part.name);
  }
  std::unordered_set<ColumnId> tested;
  for (const auto& [at, mention] : constraint.head.mentions) tested.insert(mention.column);
  tested.erase(0);
  if (constraint.is(Check) && tested.size() == 1 && table.is(Object::Kind::Table)) {
    if (const ColumnDefinition* column = table.column(*tested.begin())) columns.push_back(column->name);
  }
  const std::string label = label_of(constraint);
  constexpr int kMostTried = 100;
  std::string name = made_up_name(table.name, join(columns, "_"), label, grammar_);
  for (int tried = 1; tried < kMostTried && !find_constraints(table, name).empty(); ++tried)
    name = made_up_name(table.name, join(columns, "_"), label + std::to_string(tried), grammar_);
  return name;
}

void Catalog::add_constraint(Object& table, Constraint constraint) {
  if (constraint.is(Constraint::Kind::NotNull)) {
    if (ColumnDefinition* column = find_column(table, constraint.parts.front().name)) {
      column->is_nullable = false;
      column->not_null_name = constraint.name;
    }
    return;
  }
  // The script has dropped the last by a name that the server made up.
  if (constraint.is(Constraint::Kind::Primary)) {
    for (Constraint& last : table.constraints) {
      if (last.is(constraint.kind)) drop_constraint(table, last);
    }
  }
  for (const Dialect* row : listed_dialects()) {
    for (const std::string_view mark : {row->names.numbered_check, row->names.numbered_reference})
      has_server_names |= !mark.empty() && constraint.name.find(mark) != std::string::npos;
  }
  const bool is_condition = constraint.is(Constraint::Kind::Check);
  if (constraint.head.mentions.empty()) bind(constraint.head, table, !is_condition);
  if (constraint.tail.mentions.empty())
    bind(constraint.tail, table, !constraint.is_index || !grammar_.has(Syntax::PartialIndexes));
  bind(constraint.parts, table);
  if (constraint.is(Constraint::Kind::Foreign)) {
    for (Action& action : constraint.actions) bind(action.columns, table);
    // A table may be referred to before it is made.
    QualifiedName& wanted = constraint.target_name;
    if (wanted.scope.empty() && grammar_.has(Syntax::ReferencesByName)) wanted.scope = table.scope;
    constraint.target = find_relation(wanted);
    if (constraint.target != nullptr) bind(constraint.target_parts, *constraint.target);
  }
  const bool has_fixed_name = !grammar_.dialect->names.primary_key.empty() && constraint.is(Constraint::Kind::Primary);
  const std::string name =
      constraint.name.empty() || has_fixed_name ? implied_name(table, constraint) : constraint.name;
  table.constraint_named.emplace(grammar_.identity_of(name), table.constraints.size());
  by_index_[key_of(table.scope, name, false)] = &table;
  table.constraints.push_back(std::move(constraint));
}

std::vector<Constraint*> Catalog::find_constraints(Object& table, std::string_view name) const {
  std::vector<Constraint*> found;
  for (auto [at, end] = table.constraint_named.equal_range(grammar_.identity_of(name)); at != end;) {
    Constraint& constraint = table.constraints[at->second];
    const auto has_lost_column = [&](const KeyPart& part) {
      return part.column != 0 && table.column(part.column) == nullptr;
    };
    const bool is_gone = constraint.is(Constraint::Kind::Dropped) || is_stale(constraint.head, table) ||
                         (!grammar_.has(Syntax::KeysShrink) && std::ranges::any_of(constraint.parts, has_lost_column));
    if (!is_gone) found.push_back(&constraint);
    at = is_gone ? table.constraint_named.erase(at) : std::next(at);
  }
  return found;
}

// The columns of a primary key stay NOT NULL.
void Catalog::drop_constraint(Object& table, Constraint& constraint) {
  for (const KeyPart& part : constraint.is(Constraint::Kind::Primary) ? constraint.parts : std::vector<KeyPart>()) {
    ColumnDefinition* column = table.column(part.column);
    if (column == nullptr || std::exchange(column->is_nullable, false) == false) continue;
    journal.note_always(Journal::Deed::Altered, {&table, column->id}, column->name);
  }
  constraint.kind = Constraint::Kind::Dropped;
}

void Catalog::rename_constraint(Object& table, std::string_view from, const std::string& to) {
  auto entry = table.constraint_named.extract(grammar_.identity_of(from));
  if (entry.empty()) return;
  table.constraints[entry.mapped()].name = to;
  table.constraint_named.emplace(grammar_.identity_of(to), entry.mapped());
  by_index_[key_of(table.scope, to, false)] = &table;
}

Object* Catalog::table_of_index(const QualifiedName& name) const {
  const auto found = by_index_.find(key_of(scope_for(name), name.name, false));
  return found != by_index_.end() ? found->second : nullptr;
}

Aside& Catalog::pass_over(std::string what, Span where) {
  const auto [entry, is_new] = aside_at_.try_emplace(what, asides_.size());
  if (is_new) return asides_.emplace_back(Aside{std::move(what), where});
  ++asides_[entry->second].count;
  return asides_[entry->second];
}

void Catalog::forget(const std::string& what) {
  if (const auto entry = aside_at_.extract(what); !entry.empty()) asides_[entry.mapped()].count = 0;
}

}  // namespace coremodels::sql
