// Calls: their arguments, with the words that may stand between those, and the types of their results.
#include <array>

#include "core/model/naming.hpp"
#include "formats/sql/query/binder.hpp"
#include "formats/sql/read/expression.hpp"

namespace coremodels::sql::query {
namespace {

enum class Result : std::uint8_t { Unknown, Fixed, First, Common, Branches };

struct Function {
  std::string_view names;
  Result result = Result::Unknown;
  std::string_view type{};
  bool is_aggregate = false;
};

// Only what holds wherever a function of the name exists.
constexpr auto kFunctions = std::to_array<Function>({
    {.names = "count|count_if|countif|count_big", .result = Result::Fixed, .type = "bigint", .is_aggregate = true},
    {.names = "min|max|any_value", .result = Result::First, .is_aggregate = true},
    {.names = "listagg|group_concat", .result = Result::Fixed, .type = "text", .is_aggregate = true},
    {.names = "sum|avg|median|mode|stddev|variance|array_agg|string_agg|bool_and|bool_or|logical_and|logical_or|max_by|"
              "min_by|approx_count_distinct|percentile_cont|percentile_disc|collect_list|collect_set|object_agg",
     .is_aggregate = true},
    {.names = "row_number|rank|dense_rank", .result = Result::Fixed, .type = "bigint"},
    {.names = "lag|lead|first_value|last_value|nth_value|nullif", .result = Result::First},
    {.names = "coalesce|ifnull|nvl|greatest|least", .result = Result::Common},
    {.names = "if|iff|iif", .result = Result::Branches},
    {.names = "upper|lower|initcap|to_char|to_varchar|concat_ws|split_part", .result = Result::Fixed, .type = "text"},
    {.names = "length|char_length|character_length", .result = Result::Fixed, .type = "integer"},
    {.names = "exists", .result = Result::Fixed, .type = "boolean"},
    {.names = "current_date", .result = Result::Fixed, .type = "date"},
});

const Function& function_named(const std::string& name) {
  static const Function unknown;
  static const auto by_name = [] {
    std::unordered_map<std::string, const Function*> all;
    for (const Function& function : kFunctions) {
      for (std::string& one : split(function.names, '|')) all.emplace(std::move(one), &function);
    }
    return all;
  }();
  const auto found = by_name.find(name);
  return found != by_name.end() ? *found->second : unknown;
}

constexpr std::string_view kDateParts =
    "year|quarter|month|week|day|hour|minute|second|millisecond|microsecond|nanosecond|years|quarters|months|weeks|"
    "days|hours|minutes|seconds|milliseconds|isoweek|isoyear|dayofweek|dayofyear|weekday|dow|doy|epoch|epoch_second|"
    "yy|yyyy|qq|mm|wk|ww|dd|hh|mi|ss|ms|y|m|w|d|h|s";

// The place of the argument that is a unit of time and no column, if any is.
std::size_t date_part_in(Cursor inside, const std::string& function, const Grammar& grammar) {
  if (!matches_any(function, "date*|time*|last_day")) return SIZE_MAX;
  const std::vector<Cursor> items = inside.items();
  if (items.size() < 2 || items[0].peek().is(Token::Kind::Text)) return SIZE_MAX;
  const auto is_part = [](const Cursor& item) {
    return item.at(kDateParts) && (item.peek(1).is(Token::Kind::End) || item.at("week ()"));
  };
  const bool may_be_first = is_part(items[0]) && (items.size() == 3 || matches_any(function, "*trunc|*part|*name"));
  const bool may_be_last = is_part(items.back()) && matches_any(function, "*_trunc|*_diff|last_day");
  if (may_be_last && (!may_be_first || grammar.has(Lexeme::BacktickNames))) return items.size() - 1;
  return may_be_first ? 0 : SIZE_MAX;
}

// After an argument: words such as IGNORE NULLS or ORDER BY, up to the next value.
void skip_words(Cursor& cursor) {
  while (!cursor.is_done() && !cursor.peek().is(",")) {
    const bool is_frame = cursor.at("rows|range|groups");
    if (is_frame || cursor.at("as|using|returning|columns|on")) {
      cursor.take_until(is_frame ? "" : ",");
    } else if (cursor.accept("having max|min") ||
               cursor.skip().is("by|from|for|placing|separator|limit|value|passing|default|:")) {
      return;
    }
  }
}

// `x -> x + 1`, which is no path into JSON.
bool at_lambda(const Cursor& cursor) {
  const std::size_t arrow = cursor.peek().is("(") ? cursor.peek().width : cursor.peek().is_name() ? 1 : 0;
  if (arrow == 0 || !cursor.peek(arrow).is("->") || (arrow > 3 && !cursor.peek(2).is(","))) return false;
  return !cursor.peek(arrow + 1).is(Token::Kind::Text) && !cursor.peek(arrow + 1).is(Token::Kind::Number);
}

// Only the names of its members are said: their types are seldom all known.
std::string struct_type(const std::vector<Term>& members) {
  std::vector<std::string> parts;
  for (const Term& member : members) {
    if (member.naming != Term::Naming::Own || !is_identifier(member.name)) return "";
    parts.push_back(member.name + " variant");
  }
  return parts.empty() ? "" : "struct<" + join(parts, ", ") + ">";
}

}  // namespace

Term Binder::call(Cursor& cursor, const std::string& function, const Scope& scope) {
  if (function == "columns") cursor.refuse("a column that is known before the query runs");
  Cursor inside = cursor.group();
  if (is_one_of(function, {"cast", "try_cast", "safe_cast", "convert", "try_convert"}))
    return conversion(inside, function, scope);
  const Function& row = function_named(function);
  Term term{{function, std::string(row.type)}, Term::Form::Computed, Term::Naming::ByFunction, row.is_aggregate};
  if (function == "trim") term.name = inside.at("leading") ? "ltrim" : inside.at("trailing") ? "rtrim" : "btrim";
  if (function == "exists" && starts_query(inside)) {
    term.origins = whole_query(inside, &scope).filters;
    return term;
  }
  if (function == "extract" && !inside.accept("@ from")) inside.accept("@ () from");
  if (function == "count") inside.accept("*");
  const std::vector<Term> given = arguments(inside, scope, date_part_in(inside, function, context_.grammar));
  Term result{{}, Term::Form::Null};
  for (std::size_t at = 0; at < given.size(); ++at) {
    spend(term.origins.size() / 64);
    add_origins(term.origins, given[at].origins);
    term.is_aggregate |= given[at].is_aggregate;
    if (row.result == Result::Common || row.result == (at == 0 ? Result::First : Result::Branches))
      result.merge(given[at]);
  }
  if (row.result > Result::Fixed) term.type = std::move(result.type);
  if (function == "struct") term.type = struct_type(given);
  if (function == "struct" && !term.type.empty()) {
    auto members = std::make_shared<Relation>();
    for (const Term& member : given) members->add(member);
    term.members = std::move(members);
  } else if (!given.empty() && is_one_of(function, {"array_agg", "any_value", "max_by", "min_by", "first_value"})) {
    term.members = given.front().members;
  }
  call_suffixes(cursor, scope, term);
  return term;
}

Term Binder::conversion(Cursor inside, const std::string& function, const Scope& scope) {
  const bool is_type_first = function.ends_with("convert") && context_.grammar.has(Syntax::ConvertTypeFirst);
  Tokens type = is_type_first ? inside.take_until(",") : Tokens();
  inside.accept(",");
  Term term = expression(inside, scope);
  if (term.naming == Term::Naming::Own && context_.grammar.dialect->names.folding != Names::Folding::Lower)
    term.naming = Term::Naming::ByFunction;
  const bool names_type = inside.accept("as") || (function == "convert" && inside.accept(","));
  if (!is_type_first && names_type) type = inside.take_until("format|default|collate|charset");
  apply_cast(type, term);
  return term;
}

std::vector<Term> Binder::arguments(Cursor inside, const Scope& scope, std::size_t date_part) {
  if (starts_query(inside) && !inside.at("from")) return {enclosed(inside, scope)};
  std::vector<Term> terms;
  for (std::size_t place = 0; !inside.is_done();) {
    if (inside.accept(",")) {
      ++place;
    } else if (place == date_part) {
      inside.take_until(",");
    } else if (!inside.accept(":|from") && !inside.accept("order|partition by")) {
      terms.push_back(argument(inside, scope));
      skip_words(inside);
    }
  }
  return terms;
}

Term Binder::argument(Cursor& cursor, const Scope& scope) {
  if (!cursor.peek(1).is(Token::Kind::End) && !cursor.peek(1).is(",")) {
    cursor.accept("distinct|all|both|leading|trailing|variadic");
    cursor.accept("from");
    if (!cursor.accept("@ = >") && !cursor.accept("@ : =")) cursor.accept("@ =>|:=");
  }
  if (cursor.at("*") || cursor.at("@ . *")) {
    Relation all;
    star(cursor, scope, all);
    return {{.origins = whole_row(all)}};
  }
  if (at_lambda(cursor)) {
    Relation parameters;
    for (std::string& title : cursor.at("(") ? name_list(cursor.group()) : std::vector{cursor.name()})
      parameters.add({{.name = std::move(title)}});
    cursor.skip();
    // It may be a column after all, with a key in another column.
    Origins origins;
    for (const Term& parameter : parameters.columns())
      add_origins(origins, listed_column(parameter.name, scope).value_or(Term()).origins);
    add_origins(origins, expression(cursor, {.outer = &scope, .aliases = &parameters}).origins);
    return {{.origins = std::move(origins)}};
  }
  Term term = expression(cursor, scope);
  if (cursor.at("as @") && cursor.peek(1).is_name() && cursor.accept("as")) {
    term.name = cursor.name();
    term.naming = Term::Naming::Own;
  }
  return term;
}

Origins Binder::origins_in(Cursor inside, const Scope& scope) {
  Origins origins;
  for (const Term& term : arguments(inside, scope)) {
    spend(origins.size() / 64);
    add_origins(origins, term.origins);
  }
  return origins;
}

Origins Binder::window(Cursor inside, const Scope& scope) {
  Origins origins;
  if (inside.at_name() && !inside.at("partition|order|distribute|sort|rows|range|groups")) {
    const auto base = scope.windows.find(lower_case(inside.name()));
    if (base != scope.windows.end()) origins = base->second;
  }
  inside.accept("distribute|sort by");
  if (!inside.at("rows|range|groups")) add_origins(origins, origins_in(inside, scope));
  return origins;
}

void Binder::call_suffixes(Cursor& cursor, const Scope& scope, Term& term) {
  while (cursor.peek().is("over|filter|within|ignore|respect|keep|from|(")) {
    if (cursor.accept("ignore|respect nulls")) continue;
    if (cursor.at("from first|last over|ignore|respect") && cursor.accept("from @")) continue;
    if (cursor.at("over (") || (cursor.at("over") && cursor.peek(1).is_name() && !cursor.at("over from"))) {
      const std::size_t start = cursor.mark() + 1;
      cursor.skip();
      const bool is_named = !cursor.at("(");
      if (is_named) cursor.skip();
      add_origins(term.origins,
                  window(is_named ? Cursor(cursor.since(start), context_.grammar, {}) : cursor.group(), scope));
    } else if (cursor.accept("within group") || cursor.at("(") || (cursor.at("filter|keep (") && cursor.accept("@"))) {
      Cursor inside = cursor.group();
      if (!inside.accept("where")) inside.accept("dense_rank first|last");
      add_origins(term.origins, origins_in(inside, scope));
    } else {
      return;
    }
  }
}

}  // namespace coremodels::sql::query
