#include <fmt/core.h>

#include "formats/sql/write/clauses.hpp"

namespace coremodels::sql {
namespace {

using Rule = std::optional<std::string>;

Rule choice_rule(Layout& layout, const Table& table, const Choice& choice, const std::vector<Column*>& columns) {
  constexpr std::size_t kMostArguments = 100;
  layout.tally.keep(choice);
  if (columns.size() < (choice.required ? 1 : 2)) return std::nullopt;
  const auto is_always_set = [&](const Column* column) { return is_never_null(*column, layout.dialect); };
  if (!layout.has_checks() || columns.size() > layout.dialect.limits.operands ||
      std::any_of(columns.begin(), columns.end(), is_always_set)) {
    layout.tally.note(choice, Cause::ExclusivityDropped, "Several of the alternatives' columns may be set.");
    return std::nullopt;
  }
  for (Column* column : columns) column->is_checked = true;
  const std::vector<const Column*> members(columns.begin(), columns.end());
  const std::string_view counting = layout.dialect.conditions.count_set;
  const std::string count = !counting.empty() && members.size() <= kMostArguments
                                ? spell(counting, list_of(members))
                                : fmt::format("CASE WHEN {} IS NULL THEN 0 ELSE 1 END",
                                              list_of(members, " IS NULL THEN 0 ELSE 1 END + CASE WHEN "));
  const bool is_named = layout.is_from_sql && !choice.invented;
  return layout.check(table, choice, is_named ? choice.name : "", count + (choice.required ? " = 1" : " <= 1"));
}

// A check of another server, if it only compares columns that are as plain here as they were there.
Rule portable_check(Layout& layout, Pieces& pieces, Table& table, const Fact& check) {
  const Value& condition = native::Clause{check.value}.portable();
  std::vector<Column*> tested;
  for (const Value& piece : condition.items()) {
    if (const Value& name = native::Piece{piece}.column(); !name.is_null()) tested.push_back(table.column(name.text()));
  }
  const auto is_untestable = [&](const Column* column) {
    if (column == nullptr || !layout.can_check(*column)) return true;
    // As text, one moment has several spellings.
    const Shape& shape = column->element->shape;
    return (shape.is(Primitive::Time) || shape.is(Primitive::Timestamp)) && column->type.holds == kText;
  };
  if (tested.empty() || std::any_of(tested.begin(), tested.end(), is_untestable)) return std::nullopt;
  for (Column* column : tested) column->is_checked = true;
  return layout.check(table, check, native::Clause{check.value}.name(),
                      spell(layout.dialect.conditions.unless_null, pieces.text(condition, table).value()));
}

Rule own_rule(Layout& layout, Pieces& pieces, const Table& table, const Fact& rule) {
  const Column* value = table.type->is(Type::Kind::Alias) ? table.columns.data() : nullptr;
  const std::optional<std::string> sql = pieces.text(native::Clause{rule.value}.sql(), table, value);
  if (!sql) return std::nullopt;
  const std::string& name = native::Clause{rule.value}.name();
  if (native::is(rule, native::kRule)) return layout.constraint(table, rule, name, "", *sql);
  return layout.check(table, rule, name, *sql) + spaced(native::Clause{rule.value}.tail());
}

}  // namespace

std::vector<std::string> rules_of(Layout& layout, Pieces& pieces, Table& table) {
  std::vector<std::string> rules;
  std::unordered_map<std::string_view, std::vector<Column*>> alternatives;
  for (Column& column : table.columns) {
    if (column.element != nullptr) alternatives[column.element->choice].push_back(&column);
  }
  for (const Choice& choice : table.type->choices) {
    if (Rule rule = choice_rule(layout, table, choice, alternatives[choice.name])) rules.push_back(std::move(*rule));
  }
  for (const Fact& fact : table.type->facts) {
    if (!layout.is_from_sql || !(native::is(fact, native::kCheck) || native::is(fact, native::kRule))) continue;
    Rule rule = layout.is_native ? own_rule(layout, pieces, table, fact) : portable_check(layout, pieces, table, fact);
    if (!rule) continue;
    layout.tally.keep(fact);
    rules.push_back(std::move(*rule));
  }
  return rules;
}

}  // namespace coremodels::sql
