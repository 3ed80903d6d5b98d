// The items of FROM that make rows of values, or turn rows into columns.
#include <array>
#include <unordered_set>

#include "formats/sql/query/binder.hpp"

namespace coremodels::sql::query {
namespace {

struct TableFunction {
  std::string_view names;
  std::string_view columns;  // none for one that is named as the function's alias
};

constexpr auto kTableFunctions = std::to_array<TableFunction>({
    {"flatten", "seq key path index value this"},
    {"split_to_table|strtok_split_to_table", "seq index value"},
    {"json_array_elements|jsonb_array_elements|json_array_elements_text|jsonb_array_elements_text|string_split",
     "value"},
    {"jsonb_each|json_each_text|jsonb_each_text|each", "key value"},
    {"generate_series|generate_subscripts|regexp_split_to_table|string_to_table|json_object_keys|jsonb_object_keys",
     ""},
});

Term made_from(const Origins& origins, std::string name) {
  return {{.name = std::move(name), .origins = origins}, Term::Form::Computed, Term::Naming::Own};
}

// The relation less the columns that `named` was asked for.
std::shared_ptr<Relation> without(const Relation& relation, Tokens named, const Grammar& grammar) {
  std::unordered_set<std::string> names;
  for (std::size_t at = 0; at < named.size(); ++at) {
    const bool is_column = named[at].is_name() && (at + 1 == named.size() || !named[at + 1].is("(|."));
    if (is_column) names.insert(lower_case(grammar.name_of(named[at])));
  }
  auto rest = std::make_shared<Relation>(relation);
  for (Term& column : rest->take_columns()) {
    if (!names.contains(lower_case(column.name))) rest->add(std::move(column));
  }
  return rest;
}

}  // namespace

// An item may be a struct, whose members are then columns too.
Range Binder::items_of(const Origins& origins, const std::string& alias) {
  auto relation = std::make_shared<Relation>();
  relation->add(made_from(origins, alias));
  relation->is_open = true;
  relation->rest = origins;
  return {std::move(relation), alias};
}

Range Binder::table_function(Cursor& cursor, const std::string& function, const Scope& scope) {
  Cursor inside = cursor.group();
  std::string called = function;
  if (function == "table" && inside.at("@ ()")) {
    called = lower_case(dotted_name(inside).back());
    inside = inside.group();
  }
  const std::vector<Term> given = arguments(inside, scope);
  Origins origins;
  for (const Term& term : given) add_origins(origins, term.origins);
  const bool is_numbered = cursor.accept("with ordinality");
  std::vector<std::string> names;
  if (cursor.at("with (")) {
    cursor.skip();
    names = name_list(cursor.group());
  }
  const std::string alias = (cursor.accept("as") || at_alias(cursor)) && !cursor.at("(") ? cursor.name() : called;
  const auto* row =
      find_where(kTableFunctions, [&](const TableFunction& one) { return matches_any(called, one.names); });
  std::vector<std::string> own;
  if (row != nullptr) own = row->columns.empty() ? std::vector{alias} : split(row->columns, ' ');
  if (row != nullptr && is_numbered) own.emplace_back("ordinality");
  if (cursor.at("(")) names = name_list(cursor.group());
  if (own.size() > names.size())
    names.insert(names.end(), own.begin() + static_cast<std::ptrdiff_t>(names.size()), own.end());

  auto relation =
      names.empty() ? std::make_shared<Relation>(*items_of(origins, alias).relation) : std::make_shared<Relation>();
  if (names.empty() && called != "unnest") relation->take_columns();
  for (std::size_t at = 0; at < names.size(); ++at) {
    // UNNEST gives a column for each of its lists.
    const bool has_own_list = called == "unnest" && given.size() > 1 && at < given.size();
    spend(16 + origins.size());
    relation->add(made_from(has_own_list ? given[at].origins : origins, names[at]));
  }
  if (cursor.accept("with offset"))
    relation->add(made_from(origins, cursor.accept("as") || at_alias(cursor) ? cursor.name() : "offset"));
  return {std::move(relation), alias};
}

Range Binder::lateral_view(Cursor& cursor, const Scope& scope) {
  cursor.accept("outer");
  const Origins origins = expression(cursor, scope).origins;
  const std::string alias = at_alias(cursor) && !cursor.at("as") ? cursor.name() : "";
  if (!cursor.accept("as") && !at_alias(cursor)) return items_of(origins, alias);
  auto relation = std::make_shared<Relation>();
  do {
    spend(16 + origins.size());
    relation->add(made_from(origins, cursor.name()));
  } while (cursor.accept(","));
  return {std::move(relation), alias};
}

// With no alias, the item takes the name of its list.
void Binder::array_join(Cursor& cursor, Scope& scope) {
  do {
    const Term list = expression(cursor, scope);
    if (!cursor.accept("as") && !at_alias(cursor)) continue;
    auto relation = std::make_shared<Relation>();
    relation->add(made_from(list.origins, cursor.name()));
    scope.ranges.push_back({.relation = std::move(relation), .is_hidden = true});
  } while (cursor.accept(","));
}

// Servers differ in how they name a column after its value, so only aliases and bare names are taken as known.
void Binder::pivot(Cursor inside, Range& range, const Scope& outer) {
  const Scope scope{.outer = &outer, .ranges = {range}};
  const Span end = inside.peek().where;
  Cursor aggregates(inside.take_until("for"), context_.grammar, end);
  inside.expect("for");
  const Cursor key(inside.take_until("in"), context_.grammar, end);
  const std::shared_ptr<Relation> result = without(*range.relation, inside.since(0), context_.grammar);
  spend(16 * range.relation->columns().size());
  Origins origins = origins_in(aggregates, scope);
  add_origins(origins, origins_in(key, scope));
  inside.expect("in");
  const bool is_one_value = aggregates.accept("@ ()") && aggregates.is_done();
  for (Cursor& item : inside.group().items()) {
    if (item.is_done()) continue;
    const bool is_name = item.peek().is_name() && item.peek(1).is(Token::Kind::End) && !item.at("any|true|false|null");
    if (!is_name && !item.at("select|any")) expression(item, scope);
    item.accept("as");
    if (is_one_value && item.at_name() && item.peek(1).is(Token::Kind::End) && !item.at("any")) {
      spend(16 + origins.size());
      result->add(made_from(origins, item.name()));
    } else {
      result->is_open = true;
      result->rest = origins;
    }
  }
  range.relation = result;
}

void Binder::unpivot(Cursor inside, Range& range, const Scope& outer) {
  const Scope scope{.outer = &outer, .ranges = {range}};
  const std::vector<std::string> held = inside.at("(") ? name_list(inside.group()) : std::vector{inside.name()};
  inside.expect("for");
  const std::string label = inside.name();
  inside.expect("in");
  const Cursor listed = inside.group();
  const std::shared_ptr<Relation> result = without(*range.relation, Cursor(listed).take_rest(), context_.grammar);
  const Origins origins = origins_in(listed, scope);
  spend(16 * range.relation->columns().size() + held.size() * origins.size());
  result->add(made_from({}, label));
  for (const std::string& title : held) result->add(made_from(origins, title));
  range.relation = result;
}

}  // namespace coremodels::sql::query
