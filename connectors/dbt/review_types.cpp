// Types that the SQL changes before any catalog shows it, and those that dbt weighs in its own way.
#include <fmt/core.h>

#include "connectors/dbt/columns.hpp"
#include "connectors/dbt/dataset.hpp"
#include "connectors/dbt/dbt.hpp"
#include "connectors/dbt/review.hpp"
#include "connectors/dbt/structs.hpp"
#include "connectors/dbt/types.hpp"

namespace coremodels::dbt {
namespace {

using enum TypeSource;

void follow(TypeSource source, Element& column, const sql::Dialect& dialect) {
  Value& metadata = edit_metadata(column.facts);
  set_type_source(metadata, source);
  retype(column, shape_from(metadata, source, dialect, column.where));
}

// What the query gives is held against what it gave, since a catalog or the YAML may lag behind it.
void compare_queries(Element& was, Element& now, bool has_new_code, const sql::Dialect& dialect) {
  const Value& before = metadata_of(was.facts);
  const Value& after = metadata_of(now.facts);
  if (after[kQueryType].is_null() || before[kQueryType].text() == after[kQueryType].text()) return;
  const TypeSource old_source = type_source_of(before);
  const TypeSource new_source = type_source_of(after);
  const bool had_query = !before[kQueryType].is_null();
  if (!had_query && (!has_new_code || old_source < Catalog)) return;
  const Shape gave = shape_from(before, had_query ? Query : old_source, dialect, {});
  const Shape gives = shape_from(after, Query, dialect, {});
  const Shape stated = shape_from(before, old_source, dialect, {});
  const bool is_one_kind = are_of_one_kind(gave, gives);
  if (is_one_kind && !has_new_code) {
    // It is the parent's change, or its catalog's way of saying it.
    if (old_source == Query && new_source == Query) {
      edit_metadata(was.facts).slot(kQueryType) = after[kQueryType];
      follow(Query, was, dialect);
    }
    return;
  }
  const bool is_told_anyway =
      old_source > Query && old_source == new_source && !are_same(stated, shape_from(after, new_source, dialect, {}));
  const bool fits_what_is_built =
      old_source >= Catalog && are_of_one_kind(stated, gives) && (!is_one_kind || new_source == Contract);
  if (is_told_anyway || fits_what_is_built || (is_one_kind && (!had_query || are_same(gave, gives)))) return;
  if (!had_query) edit_metadata(was.facts).slot(kQueryType) = std::string(type_from(before, old_source));
  follow(Query, was, dialect);
  follow(Query, now, dialect);
}

bool loses_fractions(const Element& was, const Element& now) {
  const auto is_whole = [](const Shape& shape) {
    return shape.is(Primitive::Integer) || (shape.is(Primitive::Decimal) && shape.scalar.scale == 0);
  };
  return was.shape.scalar.is_numeric() && !is_whole(was.shape) && is_whole(now.shape) &&
         type_source_of(metadata_of(was.facts)) == Contract && type_source_of(metadata_of(now.facts)) == Contract;
}

// Some catalogs list each member of a struct as a column too. Where both sides have the struct, it tells of them.
void drop_listed_members(const Pair& pair) {
  const auto is_dotted = [](const Element& column) { return column.name.find('.') != std::string::npos; };
  if (std::ranges::none_of(pair.was.elements, is_dotted) && std::ranges::none_of(pair.now.elements, is_dotted)) return;
  std::map<std::string, int> structs;
  std::set<std::string> tested;
  for (const Type* side : {&pair.was, &pair.now}) {
    for (const Element& column : side->elements) {
      structs[lower_case(column.name)] += has_members(column) ? 1 : 0;
      if (column.required || !metadata_of(column.facts)[kAcceptedValues].is_null())
        tested.insert(lower_case(column.name));
    }
  }
  for (Type* side : {&pair.was, &pair.now}) {
    std::erase_if(side->elements, [&](const Element& column) {
      const std::string name = lower_case(column.name);
      return is_dotted(column) && structs[name.substr(0, name.find('.'))] == 2 && !tested.contains(name);
    });
  }
}

}  // namespace

void review_types(const Pair& pair, bool has_new_code, Estate& governed, Estate& fresh,
                  std::vector<Finding>& findings) {
  const sql::Dialect& dialect = dialect_of(pair.now);
  std::optional<ColumnIndex> index;
  for (std::size_t at = 0; at < pair.was.elements.size(); ++at) {
    Element& was = pair.was.elements[at];
    const bool is_in_place = at < pair.now.elements.size() && pair.now.elements[at].name == was.name;
    if (!is_in_place && !index) index.emplace(pair.now.elements);
    const std::optional<std::size_t> place = is_in_place ? at : index->find(was.name);
    Element* now = place ? &pair.now.elements[*place] : nullptr;
    if (now != nullptr) compare_queries(was, *now, has_new_code, dialect);
    open_struct(was, pair.was, dialect, governed.schema);
    if (now != nullptr) open_struct(*now, pair.now, dialect, fresh.schema);
    if (now == nullptr || !loses_fractions(was, *now)) continue;
    Finding& finding = findings.emplace_back(
        finding_on(pair.now, Severity::Error, "field-type-drift", "", "The contract no longer holds fractions."));
    finding.field = subject_part(was.name);
    finding.before = describe(was.shape.scalar);
    finding.after = describe(now->shape.scalar);
    finding.message = fmt::format("The type went from {} to {}.", finding.before, finding.after);
    was.shape.scalar = now->shape.scalar;
  }
  drop_listed_members(pair);
}

}  // namespace coremodels::dbt
