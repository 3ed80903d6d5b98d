#include "core/transform/plan/catalogue.hpp"

#include <fmt/core.h>

#include "core/model/ancestry.hpp"
#include "core/model/naming.hpp"
#include "core/model/walk.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/suggestions.hpp"
#include "core/transform/domains.hpp"

namespace coremodels {

Catalogue::Catalogue(const Schema& schema) : schema_(schema) {
  // An unnamed type is called after its element, which has the better claim to that id.
  std::vector<NameRequest> requests = requests_for_flat_types(schema, "");
  for (TypeId id = 0; id < requests.size(); ++id) {
    stems_.push_back(requests[id].name);
    if (requests[id].invented) requests[id].name += schema.types[id].is(Type::Kind::Taxonomy) ? "Enum" : "Type";
  }
  NameScope scope;
  std::vector<std::string> type_ids = scope.claim_all(requests);
  for (TypeId id = 0; id < type_ids.size(); ++id) {
    const Type& type = schema.types[id];
    starts_.push_back(entries_.size());
    entries_.push_back({std::move(type_ids[id]), id, &type});
    for (const Element& element : type.elements) {
      entries_.push_back({scope.claim(stems_[id] + pascal_case(element.name)), id, &type, &element});
    }
  }
  by_id_.reserve(entries_.size());
  for (const Entry& entry : entries_) by_id_[entry.id] = &entry;
}

const Entry* Catalogue::find(const std::string& id) const {
  if (const auto found = by_id_.find(id); found != by_id_.end()) return found->second;
  if (by_path_.empty()) {
    for (const Entry& entry : entries_) {
      const std::string field = entry.is_element() ? "." + entry.name() : "";
      for (const std::string& owner : {entry.type->path, entry.type->qualified_name(), type(entry.type_id).id}) {
        // An unnamed type has the path of its field, which is what a user means by it.
        if (!entry.is_element() && entry.type->anonymous) continue;
        const Entry*& slot = by_path_.try_emplace(owner + field, &entry).first->second;
        if (slot != &entry) slot = nullptr;
      }
    }
  }
  const auto found = by_path_.find(id);
  return found != by_path_.end() ? found->second : nullptr;
}

std::string Catalogue::explain_missing(const std::string& id) const {
  if (by_path_.contains(id)) return fmt::format("has several things at '{}'. Use the id that a plan shows.", id);
  const std::size_t dot = id.rfind('.');
  if (const Entry* heir = dot != std::string::npos ? find(id.substr(0, dot)) : nullptr) {
    for (const TypeId ancestor : ancestry_of(schema_, heir->type_id)) {
      if (const Entry* declared = find(type(ancestor).id + id.substr(dot))) {
        return fmt::format("declares no '{}': it is inherited, as '{}'.", id, declared->path());
      }
    }
  }
  const auto known = collect<std::string>(
      entries_, [&](const Entry& entry) { return dot != std::string::npos ? entry.path() : entry.id; });
  return fmt::format("has no '{}'.{}", id, did_you_mean(id, known));
}

std::string Catalogue::describe(const Entry& entry) const {
  std::vector<std::string> parts;
  const auto add_constraint = [&](const Fact& fact) {
    if (!fact.is_constraint() || fact.key == kOfDomain) return;
    parts.push_back(fmt::format("{} {}", coremodels::describe(fact.feature).name,
                                fact.value.is_null() ? fact.key : canonical_json(fact.value)));
    parts.back() = trim(parts.back());
  };
  const auto add_shape = [&](const Shape& shape) {
    parts.push_back(schema_.describe(shape));
    walk(shape, add_constraint);
  };
  if (entry.is_element()) {
    add_shape(entry.element->shape);
    if (entry.element->required) parts.emplace_back("required");
  } else if (entry.type->is(Type::Kind::Alias)) {
    add_shape(entry.type->aliased);
  } else {
    Value terms;
    for (const Term& term : entry.type->terms) terms.push(term.name);
    parts.push_back(entry.is_taxonomy() ? "enum " + compact_json(terms) : "record");
  }
  for (const Fact& fact : entry.facts()) walk(fact, add_constraint);
  return join(parts, "; ");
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
