#include "core/audit/evolution.hpp"
#include "core/compare/compare.hpp"
#include "core/model/bounds.hpp"
#include "core/model/facts/keys.hpp"
#include "core/model/subjects.hpp"
#include "core/text/strings.hpp"
#include "formats/sql/alter/work.hpp"
#include "formats/sql/compare/expressions.hpp"
#include "formats/sql/sql.hpp"

namespace coremodels::sql::alter {
namespace {

bool has_other_type(Work& work, const ColumnPair& column) {
  const Object* own = column.now->user_type;
  if (own != nullptr && work.pair_of.contains(own) && work.pair_of.at(own)->is_remade) return true;
  const std::string was = work.speller.type_of(*column.was);
  const std::string now = work.speller.type_of(*column.now);
  if (was == now) return false;
  const bool has_texts = was.find('\'') != std::string::npos || own != nullptr || work.dialect.nests();
  if (!has_texts) return plain_type_name(was) != plain_type_name(now);
  return work.form_of(was) != work.form_of(now);
}

// The most characters that a value takes as text.
std::int64_t width_of(const Shape& shape) {
  const Scalar& scalar = shape.scalar;
  if (shape.is(Primitive::Integer) && scalar.bits > 0) return (scalar.bits * 3 / 10) + 2;
  if (shape.is(Primitive::Decimal) && scalar.precision > 0) return scalar.precision + 3;
  if (shape.is(Primitive::Date)) return 10;
  return shape.is(Primitive::Uuid) ? 36 : kUnbounded;
}

// Whether each value that the server converts can be converted back. It refuses a text that does not read as the type.
bool converts_whole(const Shape& from, const Shape& to, const Schema& before) {
  const bool is_text = from.is(Primitive::String) || before.taxonomy_of(from) != nullptr;
  return (is_text && !to.is(Primitive::String)) || from.is(Primitive::Boolean) || to.is(Shape::Kind::Any) ||
         (to.is(Primitive::String) &&
          width_of(from) <= greatest_count(to.facts, Feature::MaxLength).value_or(kUnbounded)) ||
         ((from.is(Primitive::Date) || from.is(Primitive::Timestamp)) && to.is(Primitive::Timestamp) &&
          from.scalar.scale <= to.scalar.scale);
}

bool cuts_values(const Change& change) {
  const bool is_of_type = change.kind == Change::Kind::TypeChanged || change.kind == Change::Kind::TypeNarrowed ||
                          change.kind == Change::Kind::TypeWidened || change.feature == Feature::MaxLength;
  return change.kind == Change::Kind::FieldRemoved || (is_of_type && change.effect.tightens);
}

// Each retyped column becomes a table of its own, with one name on both sides.
Estate estate_of_columns(Work& work, const std::vector<ColumnPair*>& columns, bool is_new) {
  Schema schema = work.model_of(is_new);
  schema.format = kName;
  for (Type& type : schema.types) {
    type.anonymous = true;
    std::erase_if(type.facts, [](const Fact& fact) { return is_key(fact.feature); });
  }
  for (std::size_t at = 0; at < columns.size(); ++at) {
    Type table;
    table.path = table.name = std::to_string(at);
    table.elements.push_back(*work.element_of(is_new ? *columns[at]->now : *columns[at]->was));
    table.elements.back().name = "value";
    schema.add(std::move(table));
  }
  Estate estate = estate_of(std::move(schema));
  mark_as_complete(estate);
  return estate;
}

void weigh(Work& work, const std::vector<ColumnPair*>& columns) {
  Estate before = estate_of_columns(work, columns, false);
  Estate after = estate_of_columns(work, columns, true);
  kEvolution.normalise(before, after);
  std::vector<bool> is_other(columns.size());  // than by new members
  std::vector<bool> is_same(columns.size(), true);
  Comparison comparison(before, after);
  for (const Change& change : comparison.changes()) {
    const std::optional<std::int64_t> number = parse_integer(change.dataset);
    if (!number || change.field.empty() || change.kind == Change::Kind::DefinitionChanged ||
        change.kind == Change::Kind::NoteChanged)
      continue;
    const auto at = static_cast<std::size_t>(*number);
    ColumnPair& column = *columns.at(at);
    const bool is_inside = split_subject(change.field).size() > 1;
    const bool is_of_null = change.kind == Change::Kind::NowRequired || change.kind == Change::Kind::NowOptional;
    if (is_of_null && !is_inside && work.dialect.nesting.nullable.empty()) continue;
    is_same[at] = false;
    is_other[at] = is_other[at] || change.kind != Change::Kind::FieldAdded;
    if (change.kind == Change::Kind::FieldAdded) column.new_members.push_back(change.element.after->where);
    const bool is_whole = !is_inside && converts_whole(work.element_of(*column.was)->value_shape(),
                                                       work.element_of(*column.now)->value_shape(), before.schema);
    column.loses_values |= cuts_values(change) && !is_whole;
  }
  for (std::size_t at = 0; at < columns.size(); ++at) {
    if (is_other[at]) columns[at]->new_members.clear();
    // A warehouse has many names for one type, and refuses to change it to itself.
    if (is_same[at] && work.changes.takes_type != nullptr) columns[at]->is_retyped = false;
  }
}

// A column whose formula changes, or must be out of the way, is dropped and added.
bool is_computed_anew(Work& work, const ObjectPair& table, const ColumnPair& column) {
  if (column.now->formula.is_empty()) return false;
  if (Facets(work, table, column).formula) return true;
  return std::ranges::any_of(column.was->formula.mentions, [&](const auto& entry) {
    const auto found = work.column_pair_of.find(table.was->column(entry.second.column));
    if (found == work.column_pair_of.end() || found->first == nullptr) return false;
    const ColumnPair& used = *found->second;
    return used.is_retyped || used.now == nullptr ||
           (work.changes.rules_hold_names && used.was->name != used.now->name);
  });
}

void index_columns(Work& work, ObjectPair& table) {
  for (ColumnPair& column : table.columns) work.column_pair_of[column.was] = work.column_pair_of[column.now] = &column;
}

}  // namespace

void find_retyped_columns(Work& work) {
  std::vector<ColumnPair*> retyped;
  for (ObjectPair& table : work.pairs) {
    if (!table.is_kept() || !is_table(table)) continue;
    for (ColumnPair& column : table.columns) column.is_retyped = column.is_kept() && has_other_type(work, column);
    index_columns(work, table);
    std::vector<ColumnPair> computed;
    for (ColumnPair& column : table.columns) {
      if (!column.is_kept() || !is_computed_anew(work, table, column)) continue;
      computed.push_back({nullptr, std::exchange(column.now, nullptr)});
      column.is_retyped = false;
    }
    table.columns.insert(table.columns.end(), computed.begin(), computed.end());
    index_columns(work, table);
    for (ColumnPair& column : table.columns) {
      if (column.is_retyped && work.element_of(*column.was) != nullptr && work.element_of(*column.now) != nullptr)
        retyped.push_back(&column);
    }
  }
  if (!retyped.empty()) weigh(work, retyped);
}

}  // namespace coremodels::sql::alter
