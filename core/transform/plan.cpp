#include "core/transform/plan.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "core/model/naming.hpp"
#include "core/model/walk.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

Value to_json(const Operation& operation, const std::string& id) {
  using enum Operation::Kind;
  constexpr std::array kKinds{"TypeMapping", "ElementMapping", "TaxonomyMapping", "Drop"};
  Value json;
  json.add("kind", kKinds.at(static_cast<std::size_t>(operation.kind)));
  json.add("origin", operation.kind == Drop ? "Explicit" : "Inferred");
  switch (operation.kind) {
    case TypeMapping:
      json.add("sourceTypeId", id);
      json.add("targetTypeId", id);
      json.add("targetLabel", operation.target_label);
      break;
    case ElementMapping:
      json.add("sourceElementIds", Value::strings({id}));
      json.add("targetElementIds", Value::strings({id}));
      break;
    case TaxonomyMapping:
      json.add("sourceTaxonomyId", id);
      json.add("targetTaxonomyId", id);
      json.add("targetTreatment", "InlineEnum");
      break;
    case Drop: json.add("sourceId", id); break;
  }
  return json;
}

std::vector<bool> wanted_types(const Schema& source, std::vector<TypeId> roots, bool stays_in_format) {
  if (roots.empty()) return std::vector<bool>(source.types.size(), true);
  if (!stays_in_format) return reachable_from(source, std::move(roots), false);
  for (const Fact& fact : source.facts) {
    for (const Shape& used : fact.shapes) {
      if (fact.feature == Feature::Extension && used.is(Shape::Kind::Reference)) roots.push_back(used.target);
    }
  }
  for (TypeId id = 0; id < source.types.size(); ++id) {
    if (has(source.types[id].facts, Feature::Extension)) roots.push_back(id);
  }
  return reachable_from(source, std::move(roots), true);
}

}  // namespace

PlanIds assign_plan_ids(const Schema& schema) {
  // An unnamed type is called after its element, which has the better claim to that id.
  const std::vector<NameRequest> names = requests_for_flat_types(schema, "");
  std::vector<NameRequest> requests = names;
  for (TypeId at = 0; at < requests.size(); ++at) {
    if (requests[at].invented) requests[at].name += schema.types[at].is(Type::Kind::Taxonomy) ? "Enum" : "Type";
  }
  NameScope scope;
  const std::vector<std::string> type_ids = scope.claim_all(requests);
  PlanIds ids;
  for (TypeId at = 0; at < type_ids.size(); ++at) {
    ids[schema.types[at].id] = type_ids[at];
    for (const Element& element : schema.types[at].elements) {
      ids[element.id] = scope.claim(names[at].name + pascal_case(element.name));
    }
  }
  return ids;
}

Plan straight_plan(const Schema& source, const std::vector<TypeId>& roots, bool stays_in_format) {
  const std::vector<bool> wanted = wanted_types(source, roots, stays_in_format);
  Plan plan;
  for (TypeId at = 0; at < wanted.size(); ++at) {
    const Type& type = source.types[at];
    if (!wanted[at]) {
      plan.push_back({Operation::Kind::Drop, type.id});
    } else if (type.is(Type::Kind::Taxonomy)) {
      plan.push_back({Operation::Kind::TaxonomyMapping, type.id});
    } else {
      plan.push_back({Operation::Kind::TypeMapping, type.id, type.name});
      for (const Element& element : type.elements) plan.push_back({Operation::Kind::ElementMapping, element.id});
    }
  }
  std::stable_sort(plan.begin(), plan.end(), [](const Operation& a, const Operation& b) {
    return std::max(a.kind, Operation::Kind::ElementMapping) < std::max(b.kind, Operation::Kind::ElementMapping);
  });
  return plan;
}

Schema execute(const Plan& plan, const Schema& source, const std::vector<TypeId>& roots) {
  std::unordered_set<NodeId> dropped;
  for (const Operation& operation : plan) {
    if (operation.kind == Operation::Kind::Drop) dropped.insert(operation.source);
  }
  Schema result = source;
  for (const TypeId root : roots) result.types[root].anonymous = false;
  if (!roots.empty()) result.root = roots.front();
  result.is_excerpt = !dropped.empty() || result.root != source.root;
  std::vector<bool> kept;
  kept.reserve(source.types.size());
  for (const Type& type : source.types) kept.push_back(!dropped.contains(type.id));
  keep_only(result, kept);
  return result;
}

Value to_json(const Plan& plan, const PlanIds& ids) {
  Value operations = Value::array();
  for (const Operation& operation : plan) operations.push(to_json(operation, ids.at(operation.source)));
  return Value::object({{"operations", std::move(operations)}});
}

TypeId find_type(const Schema& schema, const std::string& name) {
  const auto having = [&](auto matches) {
    std::vector<TypeId> found;
    for (TypeId id = 0; id < schema.types.size(); ++id) {
      if (matches(schema.types[id])) found.push_back(id);
    }
    return found;
  };
  std::vector<TypeId> found =
      having([&](const Type& type) { return !type.anonymous && type.qualified_name() == name; });
  if (found.empty())
    found = having([&](const Type& type) { return ("." + type.qualified_name()).ends_with("." + name); });
  if (found.size() == 1) return found.front();

  std::vector<std::string> names;
  if (found.empty()) {
    for (const Type& type : schema.types) names.push_back(type.name);
    throw InputError(fmt::format("The source has no type '{}'.{}", name, did_you_mean(name, names)));
  }
  for (const TypeId id : found) names.push_back(schema.types[id].qualified_name());
  throw InputError(fmt::format("Several types are named '{}'. Use one of: {}.", name, join(names, ", ")));
}

}  // namespace coremodels
