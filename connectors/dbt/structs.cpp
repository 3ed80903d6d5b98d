#include "connectors/dbt/structs.hpp"

#include <unordered_set>

#include "connectors/dbt/columns.hpp"
#include "connectors/dbt/dbt.hpp"
#include "connectors/dbt/types.hpp"
#include "core/model/naming.hpp"

namespace coremodels::dbt {
namespace {

constexpr int kDeepest = 32;

// `struct<a int, b text>` or `row(a int)`: the word, and what stands between the commas.
struct Compound {
  std::string word;
  std::vector<std::string_view> parts{};
};

Compound compound_of(std::string_view type) {
  if (type.ends_with("[]")) return {"array", {type.substr(0, type.size() - 2)}};
  const std::size_t open = type.find_first_of("<(");
  if (open == std::string_view::npos || !is_among(type.back(), ">)")) return {};
  Compound compound{lower_case(trim(type.substr(0, open)))};
  std::size_t start = open + 1;
  int depth = 0;
  char quote = '\0';
  for (std::size_t at = start; at < type.size(); ++at) {
    if (quote != '\0' || is_among(type[at], "\"`'")) {
      quote = quote == '\0' ? type[at] : quote == type[at] ? '\0' : quote;
    } else if (at + 1 == type.size() || (depth == 0 && type[at] == ',')) {
      compound.parts.push_back(trim(type.substr(start, at - start)));
      start = at + 1;
    } else {
      depth += is_among(type[at], "<(") ? 1 : is_among(type[at], ">)") ? -1 : 0;
    }
  }
  return compound;
}

// Its name in lower case, as no warehouse minds the case of a member, and its type. Empty if it lacks either.
std::pair<std::string, std::string_view> member_of(std::string_view part) {
  const bool is_quoted = part.starts_with('"') || part.starts_with('`');
  const std::size_t end = is_quoted ? part.find(part[0], 1) + 1 : part.find_first_of(" \t\r\n:<(");
  if (end == 0 || end >= part.size() || is_among(part[end], "<(") || part.starts_with("...")) return {};
  std::string_view type = trim(part.substr(end));
  if (type.starts_with(':')) type = trim(type.substr(1));
  if (lower_case(type).ends_with(" not null"))
    type = trim(type.substr(0, type.size() - std::string_view("not null").size()));
  return {lower_case(unquoted(part.substr(0, end)).value_or(std::string(part.substr(0, end)))), type};
}

bool is_struct(const Compound& compound) {
  return is_one_of(compound.word, {"struct", "record", "row", "tuple", "object"}) && !compound.parts.empty() &&
         std::ranges::none_of(compound.parts, [](std::string_view part) { return member_of(part).first.empty(); });
}

bool names_members(std::string_view type, int depth) {
  const Compound compound = compound_of(type);
  return depth < kDeepest &&
         (compound.word == "array" ? compound.parts.size() == 1 && names_members(compound.parts[0], depth + 1)
                                   : is_struct(compound));
}

struct Opener {
  Shape shape_of(std::string_view type, const std::string& name, const std::string& path, int depth) const {
    if (!names_members(type, depth)) return shape_named(type, dialect, where);
    const Compound compound = compound_of(type);
    Shape shape = compound.word == "array" ? Shape::list(shape_of(compound.parts[0], name, path, depth + 1), where)
                                           : Shape::reference(add_record(compound, name, path, depth), where);
    shape.defines_target = shape.is(Shape::Kind::Reference);
    shape.nullable = false;
    return shape;
  }

  TypeId add_record(const Compound& compound, const std::string& name, const std::string& path, int depth) const {
    Type record;
    record.name = name;
    record.path = path;
    record.where = where;
    record.anonymous = true;
    std::unordered_set<std::string> seen;
    for (const std::string_view part : compound.parts) {
      const auto [title, type] = member_of(part);
      if (!seen.insert(title).second) continue;
      record.elements.push_back({{.where = where},
                                 title,
                                 shape_of(type, nested_type_name(name, title), field_subject(path, title), depth + 1)});
    }
    return schema.add(std::move(record));
  }

  const sql::Dialect& dialect;
  Schema& schema;
  Span where;
};

std::string_view type_of(const Element& column) {
  const Value& metadata = metadata_of(column.facts);
  return trim(type_from(metadata, type_source_of(metadata)));
}

}  // namespace

bool has_members(const Element& column) {
  return !column.shape.is(Shape::Kind::Scalar) && names_members(type_of(column), 0);
}

void open_struct(Element& column, const Type& dataset, const sql::Dialect& dialect, Schema& schema) {
  if (!has_members(column) || schema.reaches_record(column.shape)) return;
  column.shape = Opener{dialect, schema, column.where}.shape_of(
      type_of(column), nested_type_name(dataset.name, column.name), field_subject(dataset.path, column.name), 0);
}

}  // namespace coremodels::dbt
