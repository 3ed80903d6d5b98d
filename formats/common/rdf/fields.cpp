#include "formats/common/rdf/fields.hpp"

#include "core/model/ancestry.hpp"

namespace coremodels::rdf {

FieldIndex::FieldIndex(const Schema& schema) : hierarchy_(schema.types.size()), declared_(schema.types.size()) {
  std::vector<TypeId> all;
  for (const Type& type : schema.types) {
    const TypeId id = all.emplace_back(all.size());
    for (const Element& element : type.elements) declared_[id].emplace(element.name, &element);
    for (const TypeId parent : parents_of(schema, id)) hierarchy_.add(id, parent);
  }
  parents_first_ = hierarchy_.sort(all);
}

const Element* FieldIndex::find_declared(TypeId record, std::string_view name) const {
  const auto found = declared_[record].find(name);
  return found != declared_[record].end() ? found->second : nullptr;
}

const Element* FieldIndex::find(TypeId record, std::string_view name) const {
  const Element* own = find_declared(record, name);
  return own != nullptr ? own : find_inherited(record, name);
}

const Element* FieldIndex::find_inherited(TypeId record, std::string_view name) const {
  if (hierarchy_.parents(record).empty()) return nullptr;
  for (const TypeId ancestor : hierarchy_.ancestors(record)) {
    if (const Element* found = find_declared(ancestor, name)) return found;
  }
  return nullptr;
}

}  // namespace coremodels::rdf
