// What a conversion writes as a check, because the source's type held its values to that.
#include "core/text/json.hpp"
#include "formats/sql/compare/forms.hpp"
#include "formats/sql/day_checks.hpp"
#include "formats/sql/domains.hpp"

namespace coremodels::sql {
namespace {

// `test` is a normal expression, in which `>` and `>=` may have been turned round.
bool passes_always(const Expression& test, const ValueDomain& domain) {
  if (domain.kind == Primitive::Time) {
    const std::optional<DayCheck> check = day_check_in(test);
    return check && check->period.covers(domain.period);
  }
  if (!test.is(Expression::Kind::Operator) || test.parts.size() != 2) return false;
  const auto is_constant = [](const Expression& part) {
    return part.is(Expression::Kind::Text) || part.is(Expression::Kind::Number);
  };
  const bool is_mirrored = is_constant(bare(test.parts[0]));
  const Expression& subject = test.parts[is_mirrored ? 1 : 0];
  const Expression& limit = bare(test.parts[is_mirrored ? 0 : 1]);
  if (!is_constant(limit) || !is_one_of(test.text, {"<", "<=", ">", ">="})) return false;
  const bool is_upper = test.text.starts_with('<') != is_mirrored;
  const bool is_inclusive = test.text.ends_with('=');
  if (subject.is_call({"octet_length", "strlen"}, 1) && subject.parts[0].is(Expression::Kind::Name)) {
    return is_upper && is_inclusive && domain.capacity && domain.capacity->unit == Capacity::Unit::Bytes &&
           parse_integer(limit.text) >= domain.capacity->most;
  }
  const bool is_date = domain.kind == Primitive::Date;
  const std::optional<Moment> moment = is_date ? parse_date(limit.text) : parse_timestamp(limit.text);
  if (!moment || moment->nanoseconds != 0 || !subject.is(Expression::Kind::Name) || domain.edges != 0) return false;
  if (!is_date && domain.kind != Primitive::Timestamp) return false;
  if (!is_upper) return is_inclusive && moment->seconds <= domain.period.first;
  return moment->seconds + (is_date && is_inclusive ? kSecondsPerDay : 0) > domain.period.last;
}

}  // namespace

void drop_implied_facts(ComparedTable& table) {
  if (table.version.shares_dialect) return;
  const Dialect& dialect = *table.version.other_dialect;
  for (Element& column : table.type.elements) {
    const auto found = table.other_columns.find(column.name);
    if (found == table.other_columns.end()) continue;
    Element other = *found->second;
    add_domain_facts(other, dialect);
    const std::optional<Capacity> capacity = domain_of(other, dialect).capacity;
    if (capacity && other.shape.is(Primitive::Bytes) && !has(other.shape.facts, Feature::MaxLength))
      other.shape.facts.emplace_back(Feature::MaxLength, capacity->most, other.where, std::string(kOfDomain));
    std::erase_if(column.shape.facts, [&](const Fact& fact) {
      const Fact* implied = find(other.shape.facts, fact.feature, kOfDomain);
      return implied != nullptr && canonical_json(implied->value) == canonical_json(fact.value);
    });
  }
}

bool is_implied_by_types(const Expression& test, const std::string& column, const ComparedTable& table) {
  const auto other = table.other_columns.find(column);
  if (table.version.shares_dialect || other == table.other_columns.end()) return false;
  const ValueDomain others = domain_of(*other->second, *table.version.other_dialect);
  const ValueDomain own = domain_of(*table.columns.at(column), *table.version.grammar.dialect);
  // Where both sides state it, it must go from both.
  return passes_always(test, others) || passes_always(test, own);
}

}  // namespace coremodels::sql
