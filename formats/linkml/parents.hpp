#pragma once

#include <vector>

#include "core/model/schema.hpp"
#include "formats/linkml/hierarchy.hpp"

namespace coremodels::linkml {

// The model's inheritance as LinkML will apply it, which allows a class one identifier and ranks mixins above `is_a`.
class Inheritance {
 public:
  struct Declaration {
    TypeId owner;
    const Element* element;
  };

  explicit Inheritance(const Schema& schema);

  // The parent that is written as `is_a`; the others are mixins.
  std::optional<TypeId> main_parent(TypeId record) const;
  // The element that identifies the record, its own or an inherited one; or null.
  const Element* identifier(TypeId record) const { return identifiers_[record]; }
  bool has_element(TypeId record, std::string_view name);
  // For each inherited element on which they differ, the declaration that the model takes and the one that LinkML
  // would.
  std::vector<std::pair<Declaration, Declaration>> contested(TypeId record);

 private:
  void choose_identifiers();

  const Schema& schema_;
  Hierarchy hierarchy_;
  std::vector<const Element*> identifiers_;
  std::vector<std::unordered_set<std::string_view>> element_names_;
};

}  // namespace coremodels::linkml
