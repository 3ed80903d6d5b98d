// FROM: tables, subqueries and their joins.
#include "formats/sql/query/binder.hpp"

namespace coremodels::sql::query {
namespace {

struct JoinKind {
  bool is_natural = false;
  bool keeps_right = false;  // its rows that have no match
  bool hides_right = false;
};

std::optional<JoinKind> accept_join(Cursor& cursor) {
  JoinKind kind;
  Cursor ahead = cursor;
  while (
      ahead.at("left|inner|right|full|outer|cross|natural|semi|anti|asof|positional|global|any|all|paste|loop|hash|"
               "merge|directed")) {
    const Token& word = ahead.skip();
    kind.is_natural |= word.is("natural");
    kind.keeps_right |= word.is("right|full");
    kind.hides_right |= word.is("semi|anti");
  }
  if (!ahead.accept("join|straight_join|apply")) return std::nullopt;
  cursor = ahead;
  return kind;
}

// Which rows of a table, or which version of it: nothing on its columns.
bool accept_table_option(Cursor& cursor) {
  if (cursor.accept("tablesample") || cursor.accept("using sample") ||
      (cursor.at("sample") &&
       (cursor.peek(1).is(Token::Kind::Number) || cursor.at("sample (|bernoulli|system|row|block")))) {
    if (!cursor.accept("()") && cursor.accept("@")) cursor.accept("()");
    cursor.accept("%|percent|rows");
    cursor.accept("repeatable|seed ()");
    return true;
  }
  if (cursor.accept("use|force|ignore index|key")) {
    cursor.take_until("()");
    return cursor.accept("()");
  }
  return cursor.accept("with|at|before|changes ()") || cursor.accept("indexed by @") || cursor.accept("not indexed");
}

bool accept_version(Cursor& cursor) {
  return cursor.accept("for system_time|version|timestamp as of") || cursor.accept("for system time as of") ||
         cursor.accept("version|timestamp as of");
}

}  // namespace

void Binder::from_clause(Cursor& cursor, Scope& scope) {
  do {
    const std::size_t first = scope.ranges.size();
    from_item(cursor, scope);
    join(cursor, scope, first);
  } while (cursor.accept(",") && !cursor.is_done());
}

// `first` is the first range of the left side.
void Binder::join(Cursor& cursor, Scope& scope, std::size_t first) {
  std::size_t right = first;
  for (JoinKind kind; !cursor.is_done();) {
    if (cursor.accept("lateral view")) {
      scope.ranges.push_back(lateral_view(cursor, scope));
    } else if (cursor.accept("array join") || cursor.accept("left array join")) {
      array_join(cursor, scope);
    } else if (const std::optional<JoinKind> next = accept_join(cursor)) {
      kind = *next;
      right = scope.ranges.size();
      from_item(cursor, scope);
      scope.ranges.back().is_hidden = kind.hides_right;
      if (kind.is_natural) merge_columns({}, scope, first, right, kind.keeps_right);
    } else if (cursor.accept("on") || cursor.accept("match_condition")) {
      spend(scope.filters.size() / 16);
      add_origins(scope.filters, expression(cursor, scope).origins);
    } else if (right > first && !cursor.at("using sample") && cursor.accept("using")) {
      const std::vector<std::string> names = cursor.at("(") ? name_list(cursor.group()) : std::vector{cursor.name()};
      if (!names.empty()) merge_columns(names, scope, first, right, kind.keeps_right);
      right = first;
    } else {
      return;
    }
  }
}

// With no names, those that both sides have. The merged columns come first.
void Binder::merge_columns(const std::vector<std::string>& names, Scope& scope, std::size_t first, std::size_t right,
                           bool takes_both) {
  const std::span<Range> all(scope.ranges);
  const std::array sides{all.subspan(first, right - first), all.subspan(right)};
  const auto holder_of = [&](std::span<Range> side, const std::string& title) {
    spend(side.size());
    return find_where(side, [&](const Range& range) {
      const std::optional<std::size_t> at = range.relation->find(title);
      return at && range.shows(*at);
    });
  };
  const auto take = [&](std::span<Range> side, const std::string& title) {
    if (Range* range = holder_of(side, title)) {
      const std::size_t at = *range->relation->find(title);
      range->is_merged.resize(range->relation->columns().size());
      range->is_merged[at] = true;
      return read_of(range->relation->columns()[at]);
    }
    Relation candidates;
    for (const Range& range : side) candidates.add_unlisted(*range.relation);
    return unlisted_column(title, candidates);
  };
  std::vector<std::string> common = names;
  for (const Range& range : names.empty() ? all.subspan(first) : std::span<Range>()) {
    if (range.relation->is_open) add_origins(scope.filters, whole_row(*range.relation));
    for (const Term& column : range.relation->columns()) {
      if (holder_of(sides[0], column.name) == &range && holder_of(sides[1], column.name) != nullptr)
        common.push_back(column.name);
    }
  }
  auto merged = std::make_shared<Relation>();
  for (const std::string& title : common) {
    Term term = take(sides[0], title);
    const Term other = take(sides[1], title);
    add_origins(scope.filters, term.origins);
    add_origins(scope.filters, other.origins);
    if (takes_both) term.merge(other);
    if (term.name.empty()) term.name = title;
    merged->add(std::move(term));
  }
  scope.ranges.insert(scope.ranges.begin() + static_cast<std::ptrdiff_t>(first), {std::move(merged)});
}

Name Binder::table_name(Cursor& cursor) {
  if (!cursor.grammar().has(Syntax::PathsInQuotes)) return dotted_name(cursor);
  const QualifiedName path = cursor.qualified_name();
  Name parts{path.database, path.scope};
  std::erase(parts, "");
  parts.push_back(path.name);
  return parts;
}

void Binder::from_item(Cursor& cursor, Scope& scope) {
  cursor.accept("lateral|only");
  Range range;
  if (cursor.at("(")) {
    Cursor inside = cursor.group();
    if (!starts_query(inside)) {
      const std::size_t first = scope.ranges.size();
      from_clause(inside, scope);
      inside.expect_end("the end of the join");
      if (!cursor.at("as") && !at_alias(cursor)) return;
      auto joined = std::make_shared<Relation>();
      const Scope own{.ranges = {scope.ranges.begin() + static_cast<std::ptrdiff_t>(first), scope.ranges.end()}};
      star(inside, own, *joined);
      for (const Range& part : own.ranges) add_origins(joined->filters, part.relation->filters);
      scope.ranges.resize(first);
      range.relation = std::move(joined);
    } else {
      range.relation = std::make_shared<Relation>(whole_query(inside, &scope));
    }
  } else if (cursor.accept("values")) {
    range.relation = std::make_shared<Relation>(values(cursor, scope));
  } else {
    const Name title = table_name(cursor);
    const bool is_call = cursor.at("(") && !cursor.at("( nolock");
    range = is_call ? table_function(cursor, lower_case(title.back()), scope) : named_table(title, scope);
  }
  name_range(cursor, range);
  while (cursor.at("pivot|unpivot (|include|exclude")) {
    const bool is_pivot = cursor.skip().is("pivot");
    cursor.accept("include|exclude nulls");
    is_pivot ? pivot(cursor.group(), range, scope) : unpivot(cursor.group(), range, scope);
    name_range(cursor, range);
  }
  scope.ranges.push_back(std::move(range));
}

void Binder::name_range(Cursor& cursor, Range& range) {
  const auto skip_options = [&] {
    while (accept_table_option(cursor) || cursor.accept("( nolock )")) continue;
    if (accept_version(cursor)) expression(cursor, {});
  };
  skip_options();
  if (cursor.accept("as") || at_alias(cursor)) {
    // FINAL is an alias everywhere else, so the table keeps its name too.
    if (!cursor.at("final") || range.alias.empty() || cursor.since(cursor.mark() - 1)[0].is("as")) {
      range.alias = cursor.name();
      range.schema.clear();
    } else {
      cursor.skip();
    }
    if (cursor.at("(") && !cursor.at("( nolock")) {
      auto renamed = std::make_shared<Relation>(*range.relation);
      spend(renamed->columns().size() * 16);
      if (renamed->is_open) renamed->rest = whole_row(*renamed);
      rename_columns(*renamed, name_list(cursor.group()));
      range.relation = std::move(renamed);
    }
  }
  cursor.accept("final");
  skip_options();
}

Range Binder::named_table(const Name& name, const Scope& scope) {
  const std::string key = lower_case(name.back());
  for (const Scope* level = &scope; level != nullptr && name.size() == 1; level = level->outer) {
    spend(1);
    if (const auto found = level->tables.find(key); found != level->tables.end()) return {found->second, name.back()};
  }
  // A list in a table that is already there: `FROM orders AS o, o.lines`.
  const Range* holder = name.size() > 1 ? range_named({name.data(), 1}, scope) : nullptr;
  if (holder != nullptr && context_.find_table(name) == nullptr &&
      (holder->relation->find(name[1]) || (holder->relation->is_open && holder->schema.empty())))
    return items_of(column(name, scope).origins, name.back());
  return {base_table(name), name.back(), name.size() > 1 ? name[name.size() - 2] : " "};
}

SharedRelation Binder::base_table(const Name& name) {
  const KnownTable* known = context_.find_table(name);
  if (const auto found = base_tables_.find(known); found != base_tables_.end()) return found->second;
  const std::size_t table = query_.tables.size();
  query_.tables.push_back({known, coremodels::join(name, ".")});
  auto relation = std::make_shared<Relation>();
  relation->stars = {table};
  relation->is_open = known == nullptr || !known->is_complete;
  if (known == nullptr) return relation;
  spend(known->columns.size());
  relation->reserve(known->columns.size());
  for (const KnownTable::Column& column : known->columns) {
    const auto at = static_cast<std::uint32_t>(query_.origins.size());
    query_.origins.push_back({table, column.name});
    relation->add({{column.name, column.type, {at}, at}, Term::Form::Copy, Term::Naming::Own});
  }
  return base_tables_[known] = std::move(relation);
}

}  // namespace coremodels::sql::query
