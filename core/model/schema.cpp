#include "core/model/schema.hpp"

#include <algorithm>

#include "core/text/json.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels {
namespace {

Shape shape_of_kind(Shape::Kind kind, Span where) {
  Shape shape;
  shape.kind = kind;
  shape.nullable = kind == Shape::Kind::Any;
  shape.where = where;
  return shape;
}

std::string describe_kind(const Schema& schema, const Shape& shape) {
  switch (shape.kind) {
    case Shape::Kind::Any: return "any value";
    case Shape::Kind::Never: return shape.nullable ? "null" : "no value";
    case Shape::Kind::Scalar: return describe(shape.scalar);
    case Shape::Kind::List: return "list of " + schema.describe(shape.item());
    case Shape::Kind::Map: return "map of " + schema.describe(shape.item());
    case Shape::Kind::Reference: {
      const Type& type = schema.types[shape.target];
      if (!type.anonymous) return type.name;
      return type.is(Type::Kind::Taxonomy) ? "enum" : "object";
    }
    case Shape::Kind::Union: break;
  }
  const auto branches =
      collect<std::string>(shape.members, [&](const Shape& branch) { return schema.describe(branch); });
  return join(branches, " or ");
}

}  // namespace

Fact::Fact(Feature what, Value content, Span at, std::string name)
    : Node{.where = at}, feature(what), key(std::move(name)), value(std::move(content)) {}

Fact::Fact(Feature what, std::vector<Shape> parts, Span at, std::string name)
    : Node{.where = at}, feature(what), key(std::move(name)), shapes(std::move(parts)) {}

Fact::Fact(const Fact& other) = default;
Fact::Fact(Fact&& other) noexcept = default;
Fact& Fact::operator=(const Fact& other) = default;
Fact& Fact::operator=(Fact&& other) noexcept = default;
Fact::~Fact() = default;

std::string describe(const Fact& fact) {
  constexpr std::size_t kQuoted = 80;
  std::string what(describe(fact.feature).noun);
  if (!fact.key.empty()) what += " '" + abbreviate(fact.key, kQuoted) + "'";
  if (fact.value.is_null() || fact.feature == Feature::Description || fact.feature == Feature::Service) return what;
  const std::string value = abbreviate(compact_json(fact.value), kQuoted);
  return what + (fact.key.empty() ? " " + value : " (" + value + ")");
}

const Fact* find(const Facts& facts, Feature feature) {
  return find_where(facts, [&](const Fact& f) { return f.feature == feature; });
}

const Fact* find(const Facts& facts, Feature feature, std::string_view key) {
  return find_where(facts, [&](const Fact& f) { return f.feature == feature && f.key == key; });
}

void append(Facts& to, Facts more) { std::move(more.begin(), more.end(), std::back_inserter(to)); }

Facts take(Facts& facts, Feature feature) {
  return take_if(facts, [&](const Fact& fact) { return fact.feature == feature; });
}

Shape Shape::any(Span where) { return shape_of_kind(Kind::Any, where); }

Shape Shape::never(Span where) { return shape_of_kind(Kind::Never, where); }

Shape Shape::null(Span where) {
  Shape shape = never(where);
  shape.nullable = true;
  return shape;
}

Shape Shape::of(Scalar scalar, Span where) {
  Shape shape = shape_of_kind(Kind::Scalar, where);
  shape.scalar = scalar;
  return shape;
}

Shape Shape::text(Fact fact) {
  Shape shape = of({}, fact.where);
  shape.facts.push_back(std::move(fact));
  return shape;
}

Shape Shape::reference(TypeId target, Span where) {
  Shape shape = shape_of_kind(Kind::Reference, where);
  shape.target = target;
  return shape;
}

Shape Shape::list(Shape item, Span where) {
  Shape shape = shape_of_kind(Kind::List, where);
  shape.members.push_back(std::move(item));
  return shape;
}

Shape Shape::map(Shape value, Span where) {
  Shape shape = shape_of_kind(Kind::Map, where);
  shape.members.push_back(of({}, where));
  shape.members.push_back(std::move(value));
  return shape;
}

Shape Shape::any_of(std::vector<Shape> branches, Span where) {
  Shape shape = shape_of_kind(Kind::Union, where);
  shape.members = std::move(branches);
  return shape;
}

Element Element::invent(std::string name, Shape shape, bool required, const Node& origin) {
  return {origin, std::move(name), std::move(shape), required, true};
}

Type Type::open_record(const std::string& name, Span where) {
  Type record{{.where = where}, Kind::Record, name, {}, name};
  record.facts.emplace_back(Feature::OpenContent, std::vector{Shape::any(where)}, where);
  return record;
}

std::map<std::string, std::vector<std::string>> Type::alternatives() const {
  std::map<std::string, std::vector<std::string>> names;
  for (const Element& element : elements) {
    if (!element.choice.empty()) names[element.choice].push_back(element.name);
  }
  return names;
}

TypeId Schema::add(Type type) {
  types.push_back(std::move(type));
  return types.size() - 1;
}

const Type* Schema::target_of(const Shape& shape, Type::Kind kind) const {
  return shape.is(Shape::Kind::Reference) && types[shape.target].is(kind) ? &types[shape.target] : nullptr;
}

const Shape& Schema::resolved(const Shape& shape) const {
  const Shape* inner = &shape;
  for (int depth = 0; depth < kMaxDepth && target_of(*inner, Type::Kind::Alias) != nullptr; ++depth)
    inner = &types[inner->target].aliased;
  return *inner;
}

bool Schema::reaches_record(const Shape& shape) const {
  return record_of(shape) != nullptr ||
         std::ranges::any_of(shape.members, [&](const Shape& member) { return reaches_record(member); });
}

std::string Schema::describe(const Shape& shape) const {
  const bool says_null = shape.is(Shape::Kind::Any) || shape.is(Shape::Kind::Never);
  return describe_kind(*this, shape) + (shape.nullable && !says_null ? " or null" : "");
}

}  // namespace coremodels
