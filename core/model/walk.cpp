#include "core/model/walk.hpp"

#include <algorithm>
#include <tuple>

namespace coremodels {

void forget_format(Schema& schema) {
  schema.format.clear();
  erase_facts(schema, [](const Fact& fact) { return fact.feature == Feature::Spelling; });
}

std::size_t count_nodes(const Shape& shape) {
  std::size_t count = 0;
  walk(shape, [&](const Node&) { ++count; });
  return count;
}

NodeId number_nodes(Schema& schema) {
  NodeId next = 1;
  walk(schema, [&](Node& node) { node.id = next++; });
  return next;
}

std::vector<TypeId> references_of(const Type& type) {
  std::vector<TypeId> targets;
  walk(type, [&](const Shape& shape) {
    if (shape.is(Shape::Kind::Reference)) targets.push_back(shape.target);
  });
  return targets;
}

std::vector<std::size_t> count_references(const Schema& schema) {
  std::vector<std::size_t> counts(schema.types.size());
  for (const Type& type : schema.types) {
    for (const TypeId target : references_of(type)) ++counts[target];
  }
  return counts;
}

std::vector<bool> reachable_from(const Schema& schema, std::vector<TypeId> starts, bool with_enclosing) {
  std::vector<bool> reached(schema.types.size());
  while (!starts.empty()) {
    const TypeId id = starts.back();
    starts.pop_back();
    if (reached[id]) continue;
    reached[id] = true;
    const Type& type = schema.types[id];
    for (const TypeId target : references_of(type)) starts.push_back(target);
    if (with_enclosing && type.enclosing) starts.push_back(*type.enclosing);
  }
  return reached;
}

bool refers_outside(const Fact& fact, const std::vector<bool>& kept) {
  bool dangles = false;
  walk(fact, [&](const Shape& shape) { dangles |= shape.is(Shape::Kind::Reference) && !kept[shape.target]; });
  return dangles;
}

void keep_only(Schema& schema, const std::vector<bool>& kept) {
  if (std::find(kept.begin(), kept.end(), false) == kept.end()) return;
  std::vector<std::optional<TypeId>> new_ids(kept.size());
  std::deque<Type> types;
  for (TypeId id = 0; id < kept.size(); ++id) {
    if (!kept[id]) continue;
    new_ids[id] = types.size();
    types.push_back(std::move(schema.types[id]));
  }
  schema.types = std::move(types);
  std::erase_if(schema.facts, [&](const Fact& fact) { return refers_outside(fact, kept); });
  walk(schema, [&](Shape& shape) {
    if (shape.is(Shape::Kind::Reference)) shape.target = new_ids[shape.target].value();
  });
  for (Type& type : schema.types) {
    if (type.enclosing) type.enclosing = new_ids[*type.enclosing];
  }
  if (schema.root) schema.root = new_ids[*schema.root];
}

void prune(Schema& schema) {
  std::vector<TypeId> starts;
  for (TypeId id = 0; id < schema.types.size(); ++id) {
    if ((!schema.types[id].anonymous && !schema.types[id].imported) || schema.root == id) starts.push_back(id);
  }
  for (const Fact& fact : schema.facts) {
    walk(fact, [&](const Shape& shape) {
      if (shape.is(Shape::Kind::Reference)) starts.push_back(shape.target);
    });
  }
  keep_only(schema, reachable_from(schema, std::move(starts), false));
}

void replace_types(Schema& schema, const std::vector<TypeId>& standing) {
  walk(schema, [&](Shape& shape) {
    if (shape.is(Shape::Kind::Reference)) shape.target = standing[shape.target];
  });
  std::vector<bool> kept(standing.size());
  for (TypeId id = 0; id < standing.size(); ++id) {
    kept[id] = standing[id] == id;
    if (std::optional<TypeId>& enclosing = schema.types[id].enclosing) enclosing = standing[*enclosing];
  }
  keep_only(schema, kept);
  prune(schema);
}

std::optional<TypeId> main_type(const Schema& schema) {
  if (schema.root || schema.types.empty()) return schema.root;
  std::vector<bool> used(schema.types.size());
  for (TypeId id = 0; id < used.size(); ++id) {
    for (const TypeId target : references_of(schema.types[id])) used[target] = used[target] || target != id;
  }
  const auto rank = [&](TypeId id) {
    const Type& type = schema.types[id];
    return std::tuple(type.anonymous || type.imported, !type.is(Type::Kind::Record), type.enclosing.has_value(),
                      static_cast<bool>(used[id]));
  };
  TypeId best = 0;
  for (TypeId id = 1; id < used.size(); ++id) {
    if (rank(id) < rank(best)) best = id;
  }
  return best;
}

}  // namespace coremodels
