#include "formats/avro/defaults.hpp"

#include <algorithm>

#include "core/text/json.hpp"
#include "formats/avro/scalar_values.hpp"
#include "formats/avro/types.hpp"

namespace coremodels::avro {
namespace {

// Converts each item or entry, or none.
template <class Convert>
std::optional<Value> convert_contents(const Shape& container, Value value, Convert convert) {
  if (container.is(Shape::Kind::List) ? !value.is_array() : !value.is_object()) return std::nullopt;
  const auto replace = [&](Value& part) {
    std::optional<Value> converted = convert(part);
    if (converted) part = std::move(*converted);
    return converted.has_value();
  };
  const bool done =
      value.is_array() ? std::ranges::all_of(value.edit_items(), replace)
                       : std::ranges::all_of(value.edit_members(), [&](Member& entry) { return replace(entry.value); });
  return done ? std::optional(std::move(value)) : std::nullopt;
}

std::optional<std::size_t> find_term(const Type& taxonomy, const Value& value) {
  for (std::size_t at = 0; at < taxonomy.terms.size(); ++at) {
    if (value.is_text(taxonomy.terms[at].name)) return at;
  }
  return std::nullopt;
}

std::optional<Value> record_from_avro(const Schema& schema, const Type& record, const Value& value) {
  if (!value.is_object()) return std::nullopt;
  Value result = Value::object();
  for (const Element& field : record.elements) {
    const Value* given = value.find(field.name);
    if (given == nullptr && find(field.facts, Feature::Spelling, "default") != nullptr) continue;
    std::optional<Value> converted = given != nullptr ? default_from_avro(schema, field.shape, *given) : std::nullopt;
    if (!converted) return std::nullopt;
    result.add(field.name, std::move(*converted));
  }
  return result;
}

std::optional<Value> first_branch_to_avro(const Schema& schema, const Spelled& spelled, const Shape& shape,
                                          const Value& value, bool null_first) {
  if (null_first) return value.is_null() ? std::optional(value) : std::nullopt;
  const bool is_union = shape.is(Shape::Kind::Union) && !shape.members.empty();
  return default_to_avro(schema, spelled, is_union ? shape.members.front() : shape, value);
}

std::optional<Value> record_to_avro(const Schema& schema, const Spelled& spelled, TypeId id, const Value& value) {
  if (!value.is_object()) return std::nullopt;
  Value result = Value::object();
  std::size_t given_fields = 0;
  for (std::size_t at = 0; at < schema.types[id].elements.size(); ++at) {
    const Element& field = schema.types[id].elements[at];
    const Value* given = value.find(field.name);
    if (given == nullptr && find(field.facts, Feature::Spelling, "default") != nullptr) continue;
    if (given == nullptr && !spelled.is_null_first(field)) return std::nullopt;
    given_fields += given != nullptr ? 1 : 0;
    // A default of its own may have put another branch first.
    const bool order_is_known = !has(field.facts, Feature::Default) || !field.shape.is(Shape::Kind::Union) ||
                                find(field.facts, Feature::Spelling, "default") != nullptr;
    auto converted =
        first_branch_to_avro(schema, spelled, field.shape, value[field.name], spelled.is_null_first(field));
    if (!converted || !order_is_known) return std::nullopt;
    result.add(spelled.member_names(id)[at], std::move(*converted));
  }
  return given_fields == value.members().size() ? std::optional(std::move(result)) : std::nullopt;
}

}  // namespace

std::size_t null_position(const Shape& shape) {
  const Fact* position = find(shape.facts, Feature::Spelling, "null");
  return position != nullptr ? static_cast<std::size_t>(position->value.integer().value_or(0)) : 0;
}

std::optional<Value> default_from_avro(const Schema& schema, const Shape& shape, const Value& value) {
  if (value.is_null()) return shape.nullable ? std::optional(value) : std::nullopt;
  if (shape.is(Shape::Kind::Scalar)) return scalar_from_avro(value, shape.scalar, fixed_size(shape));
  if (shape.is_container()) {
    return convert_contents(shape, value,
                            [&](const Value& part) { return default_from_avro(schema, shape.item(), part); });
  }
  for (const Shape& branch : shape.members) {
    if (std::optional<Value> converted = default_from_avro(schema, branch, value)) return converted;
  }
  if (!shape.is(Shape::Kind::Reference)) return std::nullopt;
  const Type& type = schema.types[shape.target];
  if (type.is(Type::Kind::Alias)) return default_from_avro(schema, type.aliased, value);
  if (type.is(Type::Kind::Record)) return record_from_avro(schema, type, value);
  return find_term(type, value) ? std::optional(value) : std::nullopt;
}

std::optional<Value> default_to_avro(const Schema& schema, const Spelled& spelled, const Shape& branch,
                                     const Value& value) {
  if (branch.is(Shape::Kind::Any))
    return spelled.any_is_text ? std::optional<Value>(compact_json(value)) : std::nullopt;
  if (branch.is(Shape::Kind::Scalar)) return scalar_to_avro(value, spelled.scalar(branch), fixed_size(branch));
  if (branch.is_container()) {
    const Shape& item = branch.item();
    const bool null_first = item.nullable && !item.is(Shape::Kind::Any) && null_position(item) == 0;
    return convert_contents(branch, value, [&](const Value& part) {
      return first_branch_to_avro(schema, spelled, item, part, null_first);
    });
  }
  if (!branch.is(Shape::Kind::Reference)) return std::nullopt;
  const Type& type = schema.types[branch.target];
  if (type.is(Type::Kind::Alias)) return default_to_avro(schema, spelled, type.aliased, value);
  if (type.is(Type::Kind::Record)) return record_to_avro(schema, spelled, branch.target, value);
  const std::optional<std::size_t> term = find_term(type, value);
  return term ? std::optional<Value>(spelled.member_names(branch.target)[*term]) : std::nullopt;
}

}  // namespace coremodels::avro
