#include "formats/linkml/intersections.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "core/transform/lowering/families.hpp"

namespace coremodels::linkml {
namespace {

// The facts that say what the type's objects are like; null unless it takes any object that has what they ask.
const Facts* facts_if_open(const Type& type) {
  if (type.is(Type::Kind::Record)) {
    return std::ranges::any_of(type.facts, lowering::allows_anything) ? &type.facts : nullptr;
  }
  const Shape& shape = type.aliased;
  const bool is_any_object = shape.is(Shape::Kind::Map) && !shape.nullable && lowering::is_unconstrained(shape.item());
  const bool is_bare = type.is(Type::Kind::Alias) && (shape.is(Shape::Kind::Any) || is_any_object);
  return is_bare && has(shape.facts, Feature::AllOf) ? &shape.facts : nullptr;
}

// Whether the type and each of its parts is an open record with fields that no other has.
bool has_disjoint_parts(const Schema& schema, TypeId whole) {
  constexpr std::size_t kMostParts = 64;
  std::unordered_set<std::string_view> names;
  std::vector<TypeId> parts{whole};
  for (std::size_t at = 0; at < parts.size(); ++at) {
    const Type& type = schema.types[parts[at]];
    const Facts* facts = facts_if_open(type);
    if (facts == nullptr || parts.size() > kMostParts) return false;
    for (const Element& element : type.elements) {
      if (!names.insert(element.name).second) return false;
    }
    for (const Fact& fact : *facts) {
      if (!lowering::merges_records(fact)) continue;
      const auto is_plain = [](const Shape& part) {
        return part.is(Shape::Kind::Reference) && std::ranges::none_of(part.facts, &Fact::is_constraint);
      };
      if (fact.feature != Feature::AllOf || !std::ranges::all_of(fact.shapes, is_plain)) return false;
      for (const Shape& part : fact.shapes) parts.push_back(part.target);
    }
  }
  return parts.size() > 1;
}

// The types whose fields may be copied into another, which must then have them all as its own.
std::vector<bool> merged_types(const Schema& schema, const std::vector<bool>& is_heir) {
  std::vector<TypeId> starts;
  const auto start_from = [&](const Shape& shape) {
    if (shape.is(Shape::Kind::Reference)) starts.push_back(shape.target);
  };
  for (TypeId id = 0; id < is_heir.size(); ++id) {
    const Type& type = schema.types[id];
    const Facts* links = is_heir[id] ? facts_if_open(type) : nullptr;
    const auto visit = [&](const auto& node) {
      if (&node.facts == links || std::ranges::none_of(node.facts, lowering::merges_records)) return;
      walk(node, start_from);
    };
    visit(type);
    walk(type, [&](const Shape& shape) { visit(shape); });
  }
  return reachable_from(schema, std::move(starts), false);
}

void give_parents(Schema& schema, Type& heir, Tally& tally) {
  if (heir.is(Type::Kind::Alias)) {
    heir.kind = Type::Kind::Record;
    append(heir.facts, std::exchange(heir.aliased, {}).facts);
    heir.facts.emplace_back(Feature::OpenContent, std::vector{Shape::any({})}, Span{});
  }
  Facts links;
  for (Fact& fact : heir.facts) {
    if (fact.feature != Feature::AllOf) continue;
    const auto unnamed = std::stable_partition(fact.shapes.begin(), fact.shapes.end(),
                                               [&](const Shape& part) { return !schema.types[part.target].anonymous; });
    if (unnamed == fact.shapes.begin()) continue;
    links.emplace_back(Feature::Extends, std::vector(fact.shapes.begin(), unnamed), fact.where);
    fact.shapes.erase(fact.shapes.begin(), unnamed);
    tally.settle(fact);
  }
  append(heir.facts, std::move(links));
}

}  // namespace

void turn_intersections_into_parents(Schema& schema, Tally& tally) {
  std::vector<bool> is_heir(schema.types.size());
  for (TypeId id = 0; id < is_heir.size(); ++id) is_heir[id] = has_disjoint_parts(schema, id);
  const std::vector<bool> is_merged = merged_types(schema, is_heir);
  for (TypeId id = 0; id < is_heir.size(); ++id) {
    if (is_heir[id] && !is_merged[id]) give_parents(schema, schema.types[id], tally);
  }
}

}  // namespace coremodels::linkml
