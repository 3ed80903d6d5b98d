// Enums as taxonomies, and types as aliases.
#include <fmt/core.h>

#include "core/model/naming.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/limits.hpp"
#include "formats/common/semantic/xsd.hpp"
#include "formats/linkml/builtins.hpp"
#include "formats/linkml/constraints.hpp"
#include "formats/linkml/layout.hpp"
#include "formats/linkml/metadata.hpp"
#include "formats/linkml/reader.hpp"
#include "formats/linkml/values.hpp"

namespace coremodels::linkml {
namespace {

// Whether the definition is the very one that we write for a scalar.
bool is_standard(const Definition& type) {
  const std::optional<Shape> shape = standard_shape(type.name(), {});
  return shape && canonical_json(nearest_type(*shape, Style::Exact).definition) == canonical_json(type.body());
}

// Whether a datatype only says more of the values that the parent type has.
bool refines(const Shape& datatype, const Shape& parent) {
  if (!parent.is(Shape::Kind::Scalar) || !parent.facts.empty()) return false;
  if (parent.is(Primitive::String)) return !datatype.scalar.is_numeric() && !datatype.is(Primitive::Boolean);
  return parent.is(Primitive::Integer) && datatype.is(Primitive::Integer);
}

}  // namespace

void Reader::read_enum(std::size_t at) {
  const Definition& definition = document_.enums[at];
  Type& type = schema_.types[first_enum_ + at];
  Keys keys(definition.body());
  const Values& values = values_of_enum(at);
  if (values) {
    keys.skip({"permissible_values", "inherits", "include", "minus"});
  } else {
    type.kind = Type::Kind::Alias;
    type.aliased = Shape::of({Primitive::String}, type.where);
  }
  std::unordered_map<const Member*, Value> spellings;
  for (const Member* value : values.value_or(std::vector<const Member*>())) {
    growth_.charge(weight_of(value->value), type.where);
    Keys details(value->value);
    type.terms.push_back({{.where = value->where}, value->key, read_metadata(details, document_, {"meaning"})});
    spellings.emplace(value, details.spelling_of(value->value));
  }
  type.facts = read_metadata(keys, document_, {"enum_uri", definition.file->space + pascal_case(type.name)});
  Value spelling = keys.spelling_of(definition.body());
  if (Value* listing = values ? spelling.find("permissible_values") : nullptr) {
    *listing = Value::object();
    for (const Member& value : definition.body()["permissible_values"].members()) {
      const auto found = spellings.find(&value);
      listing->add(value.key, found != spellings.end() ? found->second : value.value);
    }
  }
  type.facts.emplace_back(Feature::Spelling, std::move(spelling), type.where, "enums");
}

const Reader::Values& Reader::values_of_enum(std::size_t at) {
  // An enum that is part of itself meets itself as empty.
  const auto [entry, is_new] = enum_values_.try_emplace(at, std::vector<const Member*>());
  Values& values = entry->second;
  if (!is_new) return values;
  values = values_of(document_.enums[at].body());
  if (values && values->empty()) values.reset();  // LinkML's tools then take any text
  return values;
}

Reader::Values Reader::values_of(const Value& expression) {
  const DepthGuard guard(depth_, expression.where);
  const std::vector<Member>& keys = expression.members();
  if (std::ranges::any_of(keys, [](const Member& m) { return opens_enum(m.key) && !m.value.is_null(); })) {
    return std::nullopt;
  }
  std::vector<Values> parts;
  for (const Value* name : listed(expression["inherits"])) {
    const std::optional<std::size_t> parent = document_.enums.find(name->text());
    parts.push_back(parent ? values_of_enum(*parent) : std::nullopt);
    growth_.charge(parts.back() ? parts.back()->size() : 0, name->where);
  }
  for (const Value* included : listed(expression["include"])) parts.push_back(values_of(*included));
  std::vector<const Member*>& own = parts.emplace_back(std::in_place).value();
  for (const Member& value : expression["permissible_values"].members()) own.push_back(&value);

  std::unordered_set<std::string_view> excluded;
  for (const Value* minus : listed(expression["minus"])) {
    const Values part = values_of(*minus);
    if (!part) return std::nullopt;
    for (const Member* value : *part) excluded.insert(value->key);
  }
  std::vector<const Member*> values;
  std::unordered_map<std::string_view, std::size_t> index;
  for (const Values& part : parts) {
    if (!part) return std::nullopt;
    for (const Member* value : *part) {
      if (excluded.contains(value->key)) continue;
      const auto [entry, is_new] = index.try_emplace(value->key, values.size());
      (is_new ? values.emplace_back() : values[entry->second]) = value;
    }
  }
  return values;
}

std::optional<Shape> Reader::named_type(const Value& name) const {
  const std::optional<std::size_t> at = document_.types.find(name.text());
  if (at && !is_standard(document_.types[*at])) return Shape::reference(first_type_ + *at, name.where);
  if (at) return standard_shape(name.text(), name.where);
  if (std::optional<Shape> builtin = builtin_shape(name.text(), name.where)) return builtin;
  // `linkml:extended_types` has the sized integers under the same names.
  return document_.missing_imports.empty() ? std::nullopt : standard_shape(name.text(), name.where);
}

void Reader::read_type(std::size_t at) {
  const Definition& definition = document_.types[at];
  Type& alias = schema_.types[first_type_ + at];
  alias.anonymous = is_standard(definition);
  Keys keys(definition.body());
  alias.aliased = read_base_type(at, keys);
  keys.skip({"base", "repr"});
  read_value_constraints(keys, document_, alias.aliased);
  alias.facts = read_metadata(keys, document_);
  alias.facts.emplace_back(Feature::Spelling, keys.spelling_of(definition.body()), alias.where, "types");
}

Shape Reader::read_base_type(std::size_t at, Keys& keys) {
  const Definition& definition = document_.types[at];
  const Span where = definition.member->where;
  const auto parent_named = [&](const Value& name) {
    // A type may take the name of the built-in one that it narrows.
    std::optional<Shape> parent = name.text() == definition.name() ? builtin_shape(name.text(), where) : std::nullopt;
    if (!parent) parent = named_type(name);
    if (parent) return std::move(*parent);
    Shape unknown = Shape::any(name.where);
    unknown.facts.push_back(unresolved(name, "type", {&document_.types}));
    return unknown;
  };
  if (const Member* members = keys.take("union_of"); members != nullptr && !listed(members->value).empty()) {
    Shape shape = Shape::any_of({}, where);
    for (const Value* name : listed(members->value)) shape.members.push_back(parent_named(*name));
    keys.take("typeof");
    return shape;
  }
  const std::string uri = document_.expand(definition.body()["uri"].text());
  std::optional<Shape> datatype =
      uri.starts_with(semantic::kXsd) ? semantic::shape_of_xsd(uri.substr(semantic::kXsd.size()), where) : std::nullopt;
  if (datatype) keys.take("uri");
  const Member* parent = keys.take("typeof");
  if (parent == nullptr) return datatype.value_or(shape_of_base(definition.body()["base"].text(), where));
  Shape shape = parent_named(parent->value);
  if (shape.is(Shape::Kind::Reference)) keys.mark_as_modelled(parent);
  // A child may state a wider datatype than its parent does, so a parent's size is not held against it.
  const bool is_final = !shape.is(Primitive::Integer) || !parent_types_.contains(definition.name());
  return datatype && is_final && refines(*datatype, shape) ? std::move(*datatype) : std::move(shape);
}

void Reader::refuse_circular_types() const {
  for (TypeId id = first_type_; id < schema_.types.size(); ++id) {
    const Type& alias = schema_.types[id];
    if (!schema_.resolved(alias.aliased).is(Shape::Kind::Reference)) continue;
    throw InputError(alias.where, fmt::format("The type '{}' never comes to a base type.", alias.name));
  }
}

}  // namespace coremodels::linkml
