#include "formats/sql/write/fitting.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "core/model/facts/keys.hpp"
#include "formats/sql/domains.hpp"

namespace coremodels::sql {
namespace {

bool is_plain_text(const Column& column) {
  const ColumnType& type = column.type;
  if (column.own_type || type.is_array) return false;
  return type.kind == ColumnType::Kind::EnumText ||
         (type.kind == ColumnType::Kind::Scalar && column.shape->is(Primitive::String));
}

void collate_key(const Layout& layout, Column& column, bool is_reference) {
  const Dialect& dialect = layout.dialect;
  const std::optional<ValueDomain> source = layout.tally.domains().of_source(*column.shape);
  const bool is_blind = !dialect.types.collation.empty();
  if (!source || !source->ignores_case) {
    if (is_blind) column.type.collation = dialect.conditions.exactly;
    if (dialect.extents.pads_keys && source && !is_reference && column.type.kind == ColumnType::Kind::Scalar &&
        !has(column.shape->facts, Feature::Pattern)) {
      layout.tally.note(*column.shape, Cause::ConstraintAdded,
                        fmt::format("In {}, two keys that differ only in trailing spaces are one.", dialect.title));
    }
  } else if (!is_blind) {
    layout.tally.note(*column.shape, is_reference ? Cause::ConstraintAdded : Cause::ConstraintDropped,
                      fmt::format("The source's collation ignores case, and in {} {}.", dialect.title,
                                  is_reference ? "a reference has to be spelled as its key is"
                                               : "two keys may differ in that alone"));
  }
}

void make_room_for_characters(const Layout& layout, Column& column) {
  const std::optional<ValueDomain> source = layout.tally.domains().of_source(*column.shape);
  if (!source || column.type.kind != ColumnType::Kind::Scalar) return;
  ValueDomain written = domain_of(column.type, layout.dialect);
  if (source->capacity == written.capacity) return;
  written.repertoire = source->repertoire;
  if (const std::optional<Capacity> limit = binding_capacity(*column.shape, written)) {
    column.type = TypeChooser(layout.schema, layout.dialect, layout.style)
                      .choose(Shape::text({Feature::MaxLength, 2 * limit->most, {}}), kUnbounded);
  }
}

}  // namespace

ValueDomain domain_of(const ColumnType& type, const Dialect& dialect) {
  const std::string_view name = type.name;
  return domain_of(lower_case(name.substr(0, name.find_first_of("([ "))), type.holds, type.length, dialect);
}

ValueDomain assumed_domain(const Scalar& scalar, const ValueDomain& written) {
  ValueDomain domain = written;
  if (scalar.kind == written.kind && scalar.kind != Primitive::Time) domain.period = kFourDigitYears;
  return domain;
}

void fit_texts(const Layout& layout, Table& table) {
  // A script that several servers would take may be meant for this very one.
  const bool is_unsettled = layout.is_from_sql && native::find(layout.schema.facts, native::kDialect) == nullptr;
  if (!layout.is_exact() || !layout.dialect.enforces_keys() || layout.is_native || is_unsettled) return;
  std::unordered_set<const Column*> keyed;
  for (const Fact& key : table.type->facts) {
    const bool is_index = layout.is_from_sql && native::is(key, native::kIndex) && native::Index{key.value}.is_unique();
    for (const Value& name : is_index ? native::Index{key.value}.columns().items() : key_parts(key)) {
      Column* column = table.column(name.text());
      if (column == nullptr || !is_plain_text(*column)) continue;
      keyed.insert(column);
      collate_key(layout, *column, key.feature == Feature::ForeignKey);
    }
  }
  if (layout.dialect.extents.counted_in_utf16.empty()) return;
  // The bytes of a key are scarce, so its parts keep their lengths.
  for (Column& column : table.columns) {
    if (is_plain_text(column) && !keyed.contains(&column)) make_room_for_characters(layout, column);
  }
}

}  // namespace coremodels::sql
