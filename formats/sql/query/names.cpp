// From a name to the column that it means.
#include "core/text/error.hpp"
#include "formats/sql/query/binder.hpp"

namespace coremodels::sql::query {

Name Binder::dotted_name(Cursor& cursor) {
  Name parts{cursor.name()};
  while (cursor.peek().is(".") && (cursor.peek(1).is_name() || cursor.peek(1).is("."))) {
    cursor.skip();
    parts.push_back(cursor.peek().is(".") ? "" : cursor.name());
  }
  return parts;
}

// A type may follow each name.
std::vector<std::string> Binder::name_list(Cursor inside) {
  std::vector<std::string> names;
  for (Cursor& item : inside.items()) {
    if (!item.is_done()) names.push_back(dotted_name(item).back());
  }
  return names;
}

void Binder::spend(std::size_t steps) {
  constexpr std::size_t kMostSteps = 20'000'000;
  steps_ += steps;
  if (steps_ > kMostSteps) throw InputError("It has too many columns to follow.");
}

std::uint32_t Binder::origin(Origin wanted) {
  spend(1 + wanted.members.size() * 16);
  const auto [entry, is_new] = unlisted_.try_emplace({wanted.table, lower_case(wanted.column), wanted.members},
                                                     static_cast<std::uint32_t>(query_.origins.size()));
  wanted.is_named = true;
  if (is_new) {
    query_.origins.push_back(std::move(wanted));
  } else {
    query_.origins[entry->second].is_missing |= wanted.is_missing;
  }
  return entry->second;
}

Term Binder::read_of(const Term& column) {
  spend(column.origins.size() / 4);
  if (column.members != nullptr) return column;  // its members were named when it was made, or came with a row
  for (const std::uint32_t at : column.origins) query_.origins[at].is_named = true;
  return column;
}

// A table that lacks the name is asked for it all the same: it may have had it once.
Term Binder::unlisted_column(const std::string& name, const Relation& relation) {
  Term term;
  std::vector<std::size_t> open;
  for (const std::size_t table : relation.stars) {
    const KnownTable* known = query_.tables[table].known;
    const bool is_complete = known != nullptr && known->is_complete;
    const std::uint32_t at = origin({.table = table, .column = name, .is_missing = is_complete && !relation.is_open});
    if (is_complete) continue;
    open.push_back(table);
    add_origins(term.origins, {at});
  }
  if (open.size() > 1 && !relation.are_stars_alike) {
    term.origins.clear();
    for (const std::size_t table : open) query_.tables[table].is_traced = false;
  }
  if (term.origins.size() == 1 && relation.rest.empty()) term.form = Term::Form::Copy;
  spend(relation.rest.size());
  add_origins(term.origins, relation.rest);
  if (!relation.is_open) query_.unresolved.push_back(name);
  return term;
}

Term Binder::column_of(const Relation& relation, const std::string& name) {
  const std::optional<std::size_t> found = relation.find(name);
  return found ? read_of(relation.columns()[*found]) : unlisted_column(name, relation);
}

Origins Binder::whole_row(const Relation& relation) {
  Origins origins = relation.rest;
  for (const Term& column : relation.columns()) {
    spend(1 + origins.size() / 16);
    add_origins(origins, column.origins);
  }
  for (const std::size_t table : relation.stars) {
    Query::Table& use = query_.tables[table];
    use.is_traced &= use.known != nullptr && use.known->is_complete;
  }
  return origins;
}

std::optional<Term> Binder::listed_column(const std::string& name, const Scope& scope) {
  const std::optional<std::size_t> alias = scope.aliases != nullptr ? scope.aliases->find(name) : std::nullopt;
  if (alias && scope.prefers_aliases) return read_of(scope.aliases->columns()[*alias]);
  spend(1 + scope.ranges.size());
  for (const Range& range : scope.ranges) {
    const std::optional<std::size_t> found = range.relation->find(name);
    if (found && range.shows(*found)) return read_of(range.relation->columns()[*found]);
  }
  return alias ? std::optional(read_of(scope.aliases->columns()[*alias])) : std::nullopt;
}

const Range* Binder::range_named(std::span<const std::string> name, const Scope& scope) {
  const Range* found = nullptr;
  for (const Scope* level = &scope; level != nullptr && found == nullptr; level = level->outer) {
    spend(1 + level->ranges.size());
    for (const Range& range : level->ranges) {
      if (!is_same_name(range.alias, name.back()) || (name.size() > 1 && range.schema.empty())) continue;
      if (name.size() == 1 || is_same_name(range.schema, name[name.size() - 2])) return &range;
      if (found == nullptr) found = &range;
    }
  }
  return found;
}

Term Binder::bare_column(const std::string& name, const Scope& scope) {
  Relation candidates;
  for (const Scope* level = &scope; level != nullptr && !candidates.is_open; level = level->outer) {
    if (std::optional<Term> term = listed_column(name, *level)) return std::move(*term);
    for (const Range& range : level->ranges) {
      spend(candidates.stars.size() + candidates.rest.size());
      candidates.add_unlisted(*range.relation);
    }
  }
  // Among columns that are not known, a table's name more often means one of them than the whole row.
  const Range* row = candidates.is_open ? nullptr : range_named({&name, 1}, scope);
  if (row == nullptr) return unlisted_column(name, candidates);
  Term term{{.origins = whole_row(*row->relation)}};
  term.members = row->relation;
  return term;
}

void Binder::take_member(Term& term, const std::string& member) {
  const SharedRelation members = term.members;
  const bool is_known = members != nullptr && (members->is_open || members->find(member));
  if (is_known) term = column_of(*members, member);
  const bool is_copy = !is_known && term.form == Term::Form::Copy;
  if (!is_known) {
    if (members != nullptr) unlisted_column(member, *members);
    term.make_computed();
    term.members = nullptr;
  }
  term.name = member;
  term.naming = Term::Naming::Own;
  if (!is_copy) return;
  Origin inner = query_.origins[term.origins.front()];
  inner.members.push_back(member);
  term.origins = {origin(std::move(inner))};
  term.form = Term::Form::Copy;
}

Term Binder::column(const Name& name, const Scope& scope) {
  constexpr std::size_t kLongestTableName = 3;
  const Range* range = nullptr;
  std::size_t at = 0;
  while (range == nullptr && at + 1 < name.size() && at < kLongestTableName)
    range = range_named(std::span(name).first(++at), scope);
  if (range == nullptr) at = 0;
  Term term = range != nullptr ? column_of(*range->relation, name[at]) : bare_column(name[at], scope);
  term.name = name[at];
  term.naming = Term::Naming::Own;
  if (term.form == Term::Form::Literal) term.form = Term::Form::Computed;
  while (++at < name.size()) take_member(term, name[at]);
  return term;
}

}  // namespace coremodels::sql::query
