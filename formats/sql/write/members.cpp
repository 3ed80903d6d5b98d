// The types that declare their members.
#include <fmt/core.h>

#include "core/text/strings.hpp"
#include "core/transform/accounting.hpp"
#include "formats/sql/sql.hpp"
#include "formats/sql/write/clauses.hpp"

namespace coremodels::sql {
namespace {

std::string spell_member(const Layout& layout, const Table& table, const Column& member, std::size_t indent) {
  const Nesting& nesting = layout.dialect.nesting;
  const bool is_said = nesting.nullable.empty() && !is_never_null(member, layout.dialect) &&
                       (member.element != nullptr || nesting.required == Nesting::Required::MembersAndItems);
  return spell_type(layout, table, member, indent) + (is_said && !member.takes_null ? " NOT NULL" : "");
}

}  // namespace

std::string spell_type(const Layout& layout, const Table& table, const Column& column, std::size_t indent) {
  const Nesting& nesting = layout.dialect.nesting;
  if (column.type.kind != ColumnType::Kind::Nested)
    return column.takes_null && !nesting.nullable.empty() ? spell(nesting.nullable, column.type.name)
                                                          : column.type.name;
  if (column.shape->is_container()) {
    const std::string item = spell_member(layout, table, column.members.back(), indent);
    if (column.shape->is(Shape::Kind::List)) return spell(nesting.list, item);
    return spell(nesting.map, spell_type(layout, table, column.members.front(), indent), item);
  }
  const std::string margin = "\n" + std::string(2 * indent, ' ');
  std::vector<std::string> lines;
  lines.reserve(column.members.size());
  for (const Column& member : column.members) {
    lines.push_back(margin + "  " +
                    spell(nesting.member, member.name, spell_member(layout, table, member, indent + 1)) +
                    (nesting.describes_members ? comment_on(layout, table, &member) : ""));
  }
  return spell(nesting.record, join(lines, ",") + margin);
}

void account_for_field(const Layout& layout, const Column& column) {
  const Element& element = *column.element;
  const Schema& schema = layout.schema;
  Tally& tally = layout.tally;
  layout.keep_named(element, element.name, column.plain_name, element.invented);
  if (!column.own_type && !is_not_null(element) && !column.takes_null) {
    if (!element.shape.is_container()) {
      tally.note(element, Cause::ConstraintAdded,
                 fmt::format("A nested record is never null in {}: one that is absent has zeros.", tally.target()));
    } else if (schema.format == kName || !is_empty_when_absent(schema, element)) {
      tally.note(element, Cause::AbsentAsEmpty,
                 fmt::format("{} does not tell one that is absent or null from an empty one.", tally.target()));
    }
    return;
  }
  account_for_presence(schema, element, tally);
  if (is_not_null(element) && column.takes_null) {
    tally.note(element, Cause::RequiredNotEnforced,
               fmt::format("{} takes no NOT NULL on a field that is nested here.", tally.target()));
  } else if (schema.tells_absent_from_null && element.required && !is_not_null(element)) {
    tally.note(element, Cause::AbsentAsNull, "It must be there, if only as null; a row that leaves it out has null.");
  }
}

void account_for_undeclared(const Layout& layout) {
  std::vector<TypeId> starts;
  for (const Table& table : layout.tables) {
    for (const Column& column : table.columns) {
      if (column.own_type) continue;
      walk(*column.shape, [&](const Shape& shape) {
        if (shape.is(Shape::Kind::Reference)) starts.push_back(shape.target);
      });
    }
  }
  const std::vector<bool> is_nested = reachable_from(layout.schema, std::move(starts), false);
  for (TypeId id = 0; id < is_nested.size(); ++id) {
    const Type& record = layout.schema.types[id];
    if (!is_nested[id] || !record.is(Type::Kind::Record) || layout.tables[id].is_table || layout.is_declared[id])
      continue;
    layout.tally.keep(record);
    for (const Element& element : record.elements) {
      layout.tally.change(element, Cause::JsonValue,
                          "The field is inside a semi-structured column, and is not declared.");
      walk(element.shape, [&](const Shape& part) { layout.tally.keep(part); });
    }
  }
}

}  // namespace coremodels::sql
