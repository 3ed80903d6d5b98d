#include "formats/linkml/parents.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/model/ancestry.hpp"
#include "formats/linkml/values.hpp"

namespace coremodels::linkml {
namespace {

// The record's own element that is all of its primary key, if that holds a plain value.
const Element* sole_key(const Schema& schema, const Type& record) {
  const Fact* key = find(record.facts, Feature::PrimaryKey);
  if (key == nullptr || key->value.items().size() != 1) return nullptr;
  for (const Element& element : record.elements) {
    const bool is_plain = schema.is_plain(schema.resolved(element.shape));
    if (is_plain && key->value.items().front().is_text(element.name)) return &element;
  }
  return nullptr;
}

// The record and its ancestors, those of an earlier parent first.
std::vector<TypeId> in_order_of_parents(const Schema& schema, TypeId record) {
  std::vector<TypeId> order;
  std::unordered_set<TypeId> seen;
  for (std::vector<TypeId> pending{record}; !pending.empty();) {
    const TypeId id = pending.back();
    pending.pop_back();
    if (!seen.insert(id).second) continue;
    order.push_back(id);
    const std::vector<TypeId> parents = parents_of(schema, id);
    pending.insert(pending.end(), parents.rbegin(), parents.rend());
  }
  return order;
}

}  // namespace

Inheritance::Inheritance(const Schema& schema)
    : schema_(schema), hierarchy_(schema.types.size()), element_names_(schema.types.size()) {
  for (TypeId id = 0; id < schema.types.size(); ++id) {
    const std::optional<TypeId> main = main_parent(id);
    for (const TypeId parent : parents_of(schema, id)) {
      if (parent != main) hierarchy_.add_parent(id, parent);
    }
    if (main) hierarchy_.add_parent(id, *main);
    for (const Element& element : schema.types[id].elements) element_names_[id].insert(element.name);
  }
  choose_identifiers();
}

std::optional<TypeId> Inheritance::main_parent(TypeId record) const {
  const auto is_mixin = [&](TypeId id) { return find(schema_.types[id].facts, Feature::Abstract, "mixin") != nullptr; };
  const std::vector<TypeId> parents = parents_of(schema_, record);
  if (parents.empty() || (is_mixin(parents.front()) && !is_mixin(record))) return std::nullopt;
  return parents.front();
}

// Where two keys of different names meet in a class, the farther one stays an identifier.
void Inheritance::choose_identifiers() {
  auto own = collect<const Element*>(schema_.types, [&](const Type& type) { return sole_key(schema_, type); });
  for (TypeId id = 0; id < own.size(); ++id) {
    const std::vector<TypeId>& ancestry = hierarchy_.ancestry_of(id, schema_.types[id].where);
    const Element* farthest = nullptr;
    std::for_each(ancestry.rbegin(), ancestry.rend(), [&](TypeId ancestor) {
      if (farthest == nullptr) farthest = own[ancestor];
      if (own[ancestor] != nullptr && own[ancestor]->name != farthest->name) own[ancestor] = nullptr;
    });
  }
  for (TypeId id = 0; id < own.size(); ++id) {
    const std::vector<TypeId>& ancestry = hierarchy_.ancestry_of(id, {});
    const auto holder = std::ranges::find_if(ancestry, [&](TypeId at) { return own[at] != nullptr; });
    identifiers_.push_back(holder != ancestry.end() ? own[*holder] : nullptr);
  }
}

bool Inheritance::has_element(TypeId record, std::string_view name) {
  const std::vector<TypeId>& ancestry = hierarchy_.ancestry_of(record, {});
  return std::ranges::any_of(ancestry, [&](TypeId id) { return element_names_[id].contains(name); });
}

std::vector<std::pair<Inheritance::Declaration, Inheritance::Declaration>> Inheritance::contested(TypeId record) {
  if (hierarchy_.parents_of(record).size() < 2) return {};
  std::unordered_map<std::string_view, Declaration> winners;
  for (const TypeId id : in_order_of_parents(schema_, record)) {
    for (const Element& element : schema_.types[id].elements) {
      const auto [entry, is_new] = winners.try_emplace(element.name, Declaration{id, &element});
      if (!is_new && hierarchy_.descends_from(id, entry->second.owner, element.where)) entry->second = {id, &element};
    }
  }
  std::vector<std::pair<Declaration, Declaration>> disputes;
  for (const TypeId id : hierarchy_.ancestry_of(record, {})) {
    for (const Element& element : schema_.types[id].elements) {
      const auto winner = winners.extract(element.name);
      if (!winner.empty() && winner.mapped().owner != id)
        disputes.emplace_back(winner.mapped(), Declaration{id, &element});
    }
  }
  return disputes;
}

}  // namespace coremodels::linkml
