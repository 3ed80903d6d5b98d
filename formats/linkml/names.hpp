#pragma once

#include <string>
#include <vector>

#include "core/model/naming.hpp"

namespace coremodels::linkml {

// A name that LinkML's tools can take for a slot, a class or an enum.
std::string legal_name(std::string_view name);

// The reference loader passes the keys of a mapping to a Python object, which has other uses for these.
bool is_python_member(std::string_view key);
// The mapping of names to definitions; as a list if it has such a name, which the loader takes as a bare item.
Value loadable(Value definitions);

// What the types and their elements are called in the output.
class Names {
 public:
  // With `as_they_are`, the schema came from LinkML and keeps each name.
  Names(const Schema& schema, bool as_they_are);

  const std::string& of(TypeId id) const { return types_[id]; }
  // The attribute for an element of the record, its own or an inherited one.
  const std::string& attribute(TypeId record, const std::string& element) const;
  // A name for a definition of our own.
  std::string claim(std::string_view wanted) { return scope_.claim(wanted); }

 private:
  void name_attributes(const Schema& schema);

  NameScope scope_;
  std::vector<std::string> types_;
  // Records that are related share their attributes' names, so that only what overrides in the model does so here.
  std::vector<TypeId> families_;
  std::vector<std::unordered_map<std::string, std::string>> attributes_;
};

}  // namespace coremodels::linkml
