#include "formats/sql/day_checks.hpp"

#include <set>

#include "formats/sql/compare/expressions.hpp"
#include "formats/sql/native.hpp"

namespace coremodels::sql {
namespace {

// The column, each of its items, or either without the zone.
const Expression* clock_column_in(const Expression& operand) {
  if (operand.is_call({"all"}, 1) || (operand.is(Expression::Kind::Cast) && operand.text.starts_with("time")))
    return clock_column_in(operand.parts[0]);
  return operand.is(Expression::Kind::Name) ? &operand : nullptr;
}

bool narrow_by(const Expression& test, DayCheck& check) {
  if (!test.is(Expression::Kind::Operator) || test.parts.size() != 2 || !is_one_of(test.text, {"<", "<=", ">", ">="}))
    return false;
  const bool is_mirrored = bare(test.parts[0]).is(Expression::Kind::Text);
  const Expression* column = clock_column_in(test.parts[is_mirrored ? 1 : 0]);
  const Expression& limit = bare(test.parts[is_mirrored ? 0 : 1]);
  if (column == nullptr || !limit.is(Expression::Kind::Text) || (!check.column.empty() && check.column != column->text))
    return false;
  check.column = column->text;
  const bool is_inclusive = test.text.ends_with('=');
  if (test.text.starts_with('<') == is_mirrored) {
    check.period.first = 0;
    return is_inclusive && limit.text == "00:00:00";
  }
  check.period.last = std::min(check.period.last, kSecondsPerDay - (is_inclusive ? 0 : 1));
  return limit.text == "24:00:00";
}

}  // namespace

std::optional<DayCheck> day_check_in(const Expression& condition) {
  DayCheck check;
  for (const Expression& test : conjuncts_of(condition)) {
    if (!narrow_by(test, check)) return std::nullopt;
  }
  return check;
}

void drop_day_checks(Schema& schema) {
  const Fact* named = native::find(schema.facts, native::kDialect);
  const Grammar grammar{named != nullptr ? &dialect_of(named->value.text()) : listed_dialects().front(),
                        named != nullptr};
  for (Type& table : schema.types) {
    std::set<std::string_view> times;
    for (const Element& column : table.elements) {
      if (column.value_shape().is(Primitive::Time)) times.insert(column.name);
    }
    std::erase_if(table.facts, [&](const Fact& fact) {
      if (times.empty() || !native::is(fact, native::kCheck)) return false;
      const StoredSql sql(native::Clause{fact.value}.sql(), grammar);
      const std::optional<DayCheck> check = day_check_in(sql.expression());
      return check && times.contains(check->column);
    });
  }
}

}  // namespace coremodels::sql
