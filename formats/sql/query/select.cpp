// WITH, set operations, and the clauses of one SELECT.
#include "formats/sql/query/binder.hpp"

#include "core/text/number.hpp"

namespace coremodels::sql::query {
namespace {

constexpr std::string_view kSetOperators = "union|intersect|except|minus";

// Where the clauses stand that the select list depends on.
struct Outline {
  std::optional<Cursor> from;
  std::optional<Cursor> windows;
};

Outline outline_of(Cursor cursor) {
  Outline outline;
  for (const Token* last = &cursor.skip(); !cursor.is_done(); last = &cursor.skip()) {
    const Token& token = cursor.peek();
    if (!token.is(Token::Kind::Word) || !token.is("from|window|union|intersect|except|minus") || last->is(".|as|:"))
      continue;
    if (token.is("from")) {
      const bool is_in_value = last->is("distinct") || cursor.at("from first|last over|ignore|respect");
      if (!outline.from && !is_in_value) outline.from = cursor;
    } else if (token.is("window")) {
      if (!outline.windows && cursor.at("window @ as")) outline.windows = cursor;
    } else if (!last->is("*") && cursor.peek(1).is("all|distinct|select|by|(|values|table|from|with|corresponding")) {
      break;
    }
  }
  return outline;
}

bool accept_set_operator(Cursor& cursor, bool& is_by_name) {
  if (cursor.at("full|left|inner outer|union|intersect|except")) cursor.take_until(kSetOperators);
  if (!cursor.accept(kSetOperators)) return false;
  cursor.accept("all|distinct");
  cursor.accept("strict");
  is_by_name = cursor.accept("by name") || cursor.accept("corresponding");
  return true;
}

// What ends a query and names no column.
bool accept_trailer(Cursor& cursor) {
  if (!cursor.at("limit|offset|fetch|settings|option|format|into") && !cursor.at("for update|share|no|key|read") &&
      !cursor.at("using sample") && !cursor.at("lock in") && !cursor.at("with ties|totals|rollup|cube|fill"))
    return false;
  do {
    cursor.skip();
  } while (!cursor.is_done() && !cursor.at(kSetOperators) && !cursor.at(";|select|from|having|order|where"));
  return true;
}

}  // namespace

Query Binder::read(Cursor cursor) {
  Relation result = whole_query(cursor, nullptr);
  if (result.columns().empty() && !result.is_open) cursor.refuse("a query with a column");
  query_.columns.reserve(result.columns().size());
  for (Term& column : result.take_columns()) query_.columns.push_back(std::move(column));
  query_.is_complete = !result.is_open;
  query_.filters = std::move(result.filters);
  add_origins(query_.filters, result.rest);  // no column is known that they could be said to feed
  for (const std::size_t table : result.stars) {
    Query::Table& use = query_.tables[table];
    use.is_passed_on = result.is_open && (use.known == nullptr || !use.known->is_complete);
  }
  return std::move(query_);
}

bool Binder::starts_query(const Cursor& cursor) {
  if (!cursor.peek().is("("))
    return cursor.peek().is("select|with|from") || cursor.at("values (|row") || cursor.at("table @");
  const Token& next = cursor.peek(cursor.peek().width);
  if (cursor.peek().width == 0 || (!next.is(Token::Kind::End) && !next.is(kSetOperators) && !next.is("order|limit")))
    return false;
  return starts_query(Cursor(cursor).group());
}

Relation Binder::whole_query(Cursor cursor, const Scope* outer, const Recursion* recursion) {
  Scope scope{outer};
  while (cursor.accept("with")) with_clause(cursor, scope);
  Relation result = branch(cursor, scope);
  for (bool is_by_name = false;;) {
    const bool removes_rows = cursor.at("except|minus|intersect");
    if (!accept_set_operator(cursor, is_by_name)) break;
    if (recursion != nullptr) {
      auto anchor = std::make_shared<Relation>(result);
      rename_columns(*anchor, recursion->columns);
      recursion->scope.tables[std::exchange(recursion, nullptr)->name] = std::move(anchor);
    }
    const Relation right = branch(cursor, scope);
    add_origins(result.filters, right.filters);
    removes_rows ? take_as_filter(right, result.filters) : combine(result, right, is_by_name);
  }
  if (!cursor.is_done()) {
    scope.ranges.push_back({std::make_shared<Relation>(result)});
    add_origins(result.filters, ordering(cursor, scope, result));
  }
  // XML or JSON in one column.
  if (cursor.accept("for xml|json")) {
    Term text;
    text.origins = whole_row(result);
    cursor.take_rest();
    result.take_columns();
    result.add(std::move(text));
  }
  cursor.expect_end("the end of the query");
  return result;
}

void Binder::with_clause(Cursor& cursor, Scope& scope) {
  const bool is_recursive = cursor.accept("recursive");
  do {
    if (cursor.at("select")) return;  // after a last comma
    const std::string title = cursor.name();
    Recursion recursion{scope, lower_case(title), {}};
    if (cursor.at("(")) recursion.columns = name_list(cursor.group());
    if (!cursor.accept("as") && !cursor.at("(")) cursor.refuse("AS");
    cursor.accept("not");
    cursor.accept("materialized");
    const Cursor body = cursor.group();
    if (!context_.inlined_prefix.empty() && recursion.name.starts_with(context_.inlined_prefix)) continue;
    // Some servers need no RECURSIVE.
    const bool may_recur = is_recursive || context_.find_table({title}) == nullptr;
    Relation relation = whole_query(body, &scope, may_recur ? &recursion : nullptr);
    rename_columns(relation, recursion.columns);
    // SEARCH and CYCLE add columns.
    for (const char* start : {"search", "cycle"}) {
      if (!cursor.accept(start)) continue;
      cursor.take_until("set");
      while (cursor.accept("set|using")) {
        relation.add({{.name = cursor.name()}});
        cursor.accept("to @ default @");
      }
    }
    scope.tables[recursion.name] = std::make_shared<Relation>(std::move(relation));
  } while (cursor.accept(","));
}

Relation Binder::branch(Cursor& cursor, const Scope& outer) {
  if (cursor.at("(")) return whole_query(cursor.group(), &outer);
  if (cursor.accept("values")) return values(cursor, outer);
  if (cursor.accept("table")) return *named_table(dotted_name(cursor), outer).relation;
  if (!cursor.at("select|from")) cursor.refuse("SELECT");
  return select(cursor, outer);
}

void Binder::take_as_filter(const Relation& relation, Origins& filters) { add_origins(filters, whole_row(relation)); }

void Binder::combine(Relation& left, const Relation& right, bool is_by_name) {
  const auto merge = [&](std::size_t at, const Term& column) {
    spend(1 + left.columns()[at].origins.size() / 16);
    left.edit(at).merge(column);
  };
  if (left.is_open != right.is_open && !is_by_name) {
    // Which column meets which is not known.
    const Origins unplaced = whole_row(right);
    for (std::size_t at = 0; at < left.columns().size(); ++at) left.edit(at).make_computed();
    return add_origins(left.is_open ? left.rest : left.filters, unplaced);
  }
  for (std::size_t at = 0; at < right.columns().size(); ++at) {
    const Term& column = right.columns()[at];
    const std::optional<std::size_t> place = is_by_name ? left.find(column.name) : at;
    if (place && *place < left.columns().size()) {
      merge(*place, column);
    } else if (is_by_name) {
      left.add(column);
    } else {
      add_origins(left.filters, column.origins);
    }
  }
  const auto is_alike = [](const Relation& side) { return side.are_stars_alike || side.stars.size() <= 1; };
  const bool are_alike = is_alike(left) && is_alike(right);
  spend(left.stars.size());
  left.add_unlisted(right);
  left.are_stars_alike = are_alike;
}

Relation Binder::values(Cursor& cursor, const Scope& scope) {
  Relation result;
  do {
    cursor.accept("row");
    std::vector<Term> row = cursor.at("(") ? arguments(cursor.group(), scope) : std::vector{expression(cursor, scope)};
    for (std::size_t at = 0; at < row.size(); ++at) {
      if (at < result.columns().size()) {
        result.edit(at).merge(row[at]);
        continue;
      }
      row[at].name = "column" + std::to_string(at + 1);
      result.add(std::move(row[at]));
    }
  } while (cursor.accept(","));
  return result;
}

Relation Binder::select(Cursor& cursor, const Scope& outer) {
  Scope scope{&outer};
  Relation result;
  const bool starts_with_from = cursor.at("from");
  Outline outline = outline_of(cursor);
  if (starts_with_from) {
    cursor.skip();
    from_clause(cursor, scope);
    outline.from.reset();
  }
  const std::size_t from_at = outline.from ? outline.from->mark() : 0;
  if (outline.from) {
    outline.from->skip();
    from_clause(*outline.from, scope);
  }
  if (outline.windows) named_windows(*outline.windows, scope);
  scope.aliases = &result;
  const std::optional<Cursor> distinct_on = cursor.at("select distinct on (") ? std::optional(cursor) : std::nullopt;
  if (cursor.accept("select")) {
    select_list(cursor, scope, result);
  } else {
    star(cursor, scope, result);
  }
  if (outline.from) {
    if (cursor.accept("into")) cursor.take_until("from");
    if (cursor.mark() != from_at) cursor.refuse("FROM");
    cursor = *outline.from;
  }
  if (std::optional<Cursor> on = distinct_on; on && on->accept("select distinct on")) {
    Cursor list = on->group();
    add_origins(scope.filters, keys(list, scope, result));
  }
  clauses(cursor, scope, result);
  add_origins(result.filters, scope.filters);
  for (const Range& range : scope.ranges) {
    spend(result.filters.size() / 16);
    add_origins(result.filters, range.relation->filters);
  }
  return result;
}

void Binder::named_windows(Cursor cursor, Scope& scope) {
  cursor.skip();
  do {
    const std::string title = lower_case(cursor.name());
    cursor.expect("as");
    Origins origins = cursor.at("(") ? window(cursor.group(), scope) : scope.windows[lower_case(cursor.name())];
    scope.windows[title] = std::move(origins);
  } while (cursor.accept(","));
}

void Binder::clauses(Cursor& cursor, Scope& scope, const Relation& result) {
  while (!cursor.is_done()) {
    if (cursor.accept("where|prewhere|having|qualify") || cursor.accept("start with") || cursor.accept("connect by")) {
      cursor.accept("nocycle");
      add_origins(scope.filters, expression(cursor, scope).origins);
    } else if (cursor.accept("group by")) {
      if (!cursor.at("distinct")) add_origins(scope.filters, keys(cursor, scope, result));
    } else if (cursor.accept("window")) {
      while ((cursor.accept("@ as ()") || cursor.accept("@ as @")) && cursor.accept(",")) continue;
    } else {
      const std::size_t start = cursor.mark();
      add_origins(scope.filters, ordering(cursor, scope, result));
      if (cursor.mark() == start) return;
    }
  }
}

// A list after GROUP BY or ORDER BY, where a number is a place in the select list.
Origins Binder::keys(Cursor& cursor, const Scope& scope, const Relation& result) {
  Origins origins;
  do {
    if (cursor.is_done()) break;
    const bool is_number = cursor.peek().is(Token::Kind::Number);
    const std::size_t place = is_number ? parse_integer<std::size_t>(cursor.peek().text).value_or(0) : 0;
    cursor.accept("grouping sets");
    if (cursor.accept("all")) {
      for (const Term& column : result.columns())
        add_origins(origins, column.is_aggregate ? Origins() : column.origins);
    } else {
      add_origins(origins, expression(cursor, scope).origins);
    }
    if (place > 0 && place <= result.columns().size()) add_origins(origins, result.columns()[place - 1].origins);
    cursor.accept("asc|desc");
    if (cursor.at("using") && cursor.peek(1).is(Token::Kind::Symbol) && cursor.accept("using")) cursor.skip();
    cursor.accept("nulls first|last");
  } while (cursor.accept(","));
  return origins;
}

// An order decides which rows there are only under a limit.
Origins Binder::ordering(Cursor& cursor, Scope& scope, const Relation& result) {
  Origins origins;
  scope.prefers_aliases = true;
  while (cursor.accept("order|sort|cluster|distribute by") || cursor.accept("order siblings by"))
    add_origins(origins, keys(cursor, scope, result));
  scope.prefers_aliases = false;
  if (!cursor.at("limit|offset|fetch")) origins.clear();
  while (accept_trailer(cursor)) continue;
  return origins;
}

}  // namespace coremodels::sql::query
