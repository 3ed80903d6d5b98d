#include <array>

#include "core/text/strings.hpp"
#include "formats/sql/read/script.hpp"

namespace coremodels::sql {
namespace {

// The arguments of a system procedure in the order of `names`, whether given by position or by name.
std::vector<std::string> parse_arguments(const Catalog& catalog, Cursor& cursor,
                                         std::span<const std::string_view> names) {
  std::vector<std::string> values(names.size());
  std::size_t at = 0;
  for (Cursor& item : cursor.items()) {
    if (item.at("@ =")) {
      at =
          static_cast<std::size_t>(std::find(names.begin(), names.end(), lower_case(item.skip().text)) - names.begin());
      item.skip();
    }
    if (const auto known = catalog.variables.find(lower_case(item.peek().text)); known != catalog.variables.end()) {
      if (at < values.size()) values[at] = known->second;
    } else if (item.peek().is(Token::Kind::Word) && item.peek().text.starts_with('@')) {
      // Only the schema is commonly worked out as the script runs, and is then the default one.
      if (at >= names.size() || names[at] != "@level0name") return std::vector<std::string>(names.size());
    } else if (at < values.size() && item.at("@") && !item.at("null")) {
      values[at] = content_of(item.peek(), item.dialect());
    }
    ++at;
  }
  return values;
}

Description* description_of(const Catalog& catalog, Object* object, const std::string* column_name) {
  if (object == nullptr || object->is(Object::Kind::Sequence)) return nullptr;
  if (column_name == nullptr) return &object->description;
  ColumnDefinition* column = catalog.find_column(*object, *column_name);
  return column != nullptr ? &column->description : nullptr;
}

bool set_property(Catalog& catalog, Cursor& cursor, Span where) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"@name", "@value", "@level0type", "@level0name", "@level1type", "@level1name", "@level2type", "@level2name"});
  const std::vector<std::string> given = parse_arguments(catalog, cursor, kNames);
  const std::string& property = given[0];
  const std::string outer = lower_case(given[4]);
  const std::string inner = lower_case(given[6]);
  if (!is_one_of(lower_case(property), {"ms_description", "description"}) || !is_one_of(outer, {"table", "type"}) ||
      !is_one_of(inner, {"", "column"})) {
    return false;
  }
  const QualifiedName name{given[3], given[5]};
  Object* object = outer == "type" ? catalog.find_type(name) : catalog.find_relation(name);
  Description* description = description_of(catalog, object, inner.empty() ? nullptr : &given[7]);
  if (description == nullptr || !is_one_of(description->property, {"", property})) return false;
  *description = {given[1], where, property};
  return true;
}

bool rename(Catalog& catalog, Cursor& cursor) {
  constexpr auto kNames = std::to_array<std::string_view>({"@objname", "@newname", "@objtype"});
  const std::vector<std::string> given = parse_arguments(catalog, cursor, kNames);
  const std::vector<std::string> parts = parse_dotted_name(given[0], catalog.grammar());
  const std::string kind = lower_case(given[2]);
  if (given[1].empty()) return false;
  if (Object* object = catalog.find_relation(qualified(parts, parts.size(), {}));
      object != nullptr && kind != "column") {
    catalog.rename(*object, object->scope, given[1]);
    return true;
  }
  Object* table = catalog.find_relation(qualified(parts, parts.size() - 1, {}));
  if (table == nullptr) table = catalog.table_of_index(qualified(parts, parts.size(), {}));
  if (table == nullptr) return false;
  if (ColumnDefinition* column = kind != "index" ? catalog.find_column(*table, parts.back()) : nullptr) {
    catalog.rename_column(*table, *column, given[1]);
  } else {
    catalog.rename_constraint(*table, parts.back(), given[1]);
  }
  return true;
}

}  // namespace

bool comment_on(Catalog& catalog, Cursor& cursor) {
  if (!cursor.accept("on") || !(cursor.at("table|column|type|domain @ is") || cursor.accept("foreign"))) return false;
  const Token& kind = cursor.skip();
  if (!kind.is("table|column|type|domain")) return false;
  const std::vector<std::string> parts = cursor.dotted_name();
  const QualifiedName name = qualified(parts, parts.size() - (kind.is("column") ? 1 : 0), kind.where);
  Object* object = kind.is("type|domain") ? nullptr : catalog.find_relation(name);
  if (object == nullptr) object = catalog.find_type(name);
  Description* description = description_of(catalog, object, kind.is("column") ? &parts.back() : nullptr);
  cursor.expect("is");
  const Span where = cursor.peek().where;
  const std::string text = cursor.accept("null") ? "" : cursor.text();
  if (description != nullptr) *description = {text, where};
  return description != nullptr;
}

bool call_procedure(Catalog& catalog, Cursor& cursor) {
  if (!cursor.peek().is_name()) return false;
  const QualifiedName procedure = cursor.qualified_name();
  const std::string name = lower_case(procedure.name);
  if (name == "sp_rename") return rename(catalog, cursor);
  return is_one_of(name, {"sp_addextendedproperty", "sp_updateextendedproperty"}) &&
         set_property(catalog, cursor, procedure.where);
}

}  // namespace coremodels::sql
