#include "core/transform/plan/transforms.hpp"

#include <algorithm>
#include <array>

#include "core/text/strings.hpp"

namespace coremodels {
namespace {

using enum Primitive;
using Test = bool (*)(Typed, Typed);

// An alias of an alias is as far as a plan looks: they may form a cycle.
Typed opened(Typed typed) {
  const Shape* shape = &typed.shape;
  for (int level = 0; level < 2; ++level) {
    if (const Type* alias = typed.schema.target_of(*shape, Type::Kind::Alias)) shape = &alias->aliased;
  }
  return {typed.schema, *shape};
}

std::optional<Primitive> primitive_of(Typed typed) {
  if (typed.schema.taxonomy_of(typed.shape) != nullptr) return String;
  return typed.shape.is(Shape::Kind::Scalar) ? std::optional(typed.shape.scalar.kind) : std::nullopt;
}

bool is_number(Primitive kind) { return Scalar{kind}.is_numeric(); }

bool is_same_kind(Primitive source, Primitive target) {
  return source == target || (is_number(source) && is_number(target) && target != Integer) ||
         (source == Uuid && target == String);
}

bool can_cast(Primitive source, Primitive target) {
  const auto are = [&](Primitive one, Primitive other) {
    return std::minmax(source, target) == std::minmax(one, other);
  };
  return source == target || source == String || target == String || (is_number(source) && is_number(target)) ||
         are(Boolean, Integer) || are(Date, Timestamp) || are(Integer, Timestamp) || are(Integer, Duration) ||
         are(Bytes, Uuid) || (source == Timestamp && target == Time);
}

// Whether the two have one structure, with scalars that pass `scalars_fit` at its ends.
template <bool (*scalars_fit)(Primitive, Primitive)>
bool fits(Typed source, Typed target) {
  const Shape& from = source.shape;
  const Shape& to = target.shape;
  const auto is_open = [](Typed typed) {
    return typed.shape.is(Shape::Kind::Any) || typed.schema.target_of(typed.shape, Type::Kind::Alias) != nullptr;
  };
  if (is_open(source) || is_open(target) || from.is(Shape::Kind::Never)) return true;
  if (from.is(Shape::Kind::Union)) {
    return std::ranges::all_of(from.members, [&](const Shape& branch) {
      return fits<scalars_fit>({source.schema, branch}, target);
    });
  }
  if (to.is(Shape::Kind::Union)) {
    return std::ranges::any_of(to.members, [&](const Shape& branch) {
      return fits<scalars_fit>(source, {target.schema, branch});
    });
  }
  const std::optional<Primitive> one = primitive_of(source);
  const std::optional<Primitive> other = primitive_of(target);
  if (one || other) return one && other && scalars_fit(*one, *other);
  if (from.kind == to.kind && from.is_container()) {
    return fits<scalars_fit>({source.schema, from.item()}, {target.schema, to.item()});
  }
  const auto is_object = [](const Shape& shape) {
    return shape.is(Shape::Kind::Reference) || (shape.is(Shape::Kind::Map) && shape.item().is(Shape::Kind::Any));
  };
  return is_object(from) && is_object(to);
}

template <Test test>
bool through_aliases(Typed source, Typed target) {
  return test(opened(source), opened(target));
}

bool joins(Typed source, Typed target) { return primitive_of(source) && primitive_of(target) == String; }

bool parts(Typed whole, Typed part) { return joins(part, whole); }

using enum Transform::Count;

constexpr auto kTransforms = std::to_array<Transform>({
    {.name = "identity",
     .connects = through_aliases<fits<is_same_kind>>,
     .rule = "needs the same kind of type on both sides"},
    {.name = "cast",
     .connects = through_aliases<fits<can_cast>>,
     .rule = "turns a scalar into another that it has a reading as",
     .gives_text = true},
    {.name = "concat",
     .sources = Several,
     .connects = through_aliases<joins>,
     .rule = "joins scalars into text",
     .gives_text = true},
    {.name = "split",
     .targets = Several,
     .connects = through_aliases<parts>,
     .rule = "parts text into scalars",
     .gives_text = true},
    {.name = "coalesce",
     .sources = Several,
     .connects = through_aliases<fits<is_same_kind>>,
     .rule = "needs the same kind of type throughout"},
});

}  // namespace

std::span<const Transform> all_transforms() { return kTransforms; }

const Transform* find_transform(std::string_view name) {
  return find_where(kTransforms,
                    [&](const Transform& transform) { return name.empty() || transform.name == lower_case(name); });
}

const Transform* simplest_transform(Typed source, Typed target) {
  return find_where(kTransforms, [&](const Transform& transform) {
    return transform.sources == One && transform.targets == One && transform.connects(source, target);
  });
}

}  // namespace coremodels
