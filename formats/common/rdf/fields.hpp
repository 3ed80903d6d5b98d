#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/model/schema.hpp"
#include "formats/common/rdf/hierarchy.hpp"

namespace coremodels::rdf {

// Finds a record's fields by name, the inherited ones too.
class FieldIndex {
 public:
  explicit FieldIndex(const Schema& schema);

  const Element* find(TypeId record, std::string_view name) const;
  const Element* find_inherited(TypeId record, std::string_view name) const;
  const std::vector<TypeId>& parents_first() const { return parents_first_; }

 private:
  const Element* find_declared(TypeId record, std::string_view name) const;

  Hierarchy hierarchy_;
  std::vector<TypeId> parents_first_;
  std::vector<std::unordered_map<std::string_view, const Element*>> declared_;
};

}  // namespace coremodels::rdf
