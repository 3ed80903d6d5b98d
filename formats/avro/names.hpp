#pragma once

#include <string>
#include <vector>

#include "core/model/naming.hpp"
#include "core/transform/context.hpp"

namespace coremodels::avro {

struct FullName {
  std::string space;
  std::string name;

  std::string text() const { return space.empty() ? name : space + "." + name; }
};

// The names of a schema's types, fields and symbols in Avro.
class Names {
 public:
  Names(const Schema& schema, Style style);

  const FullName& of(TypeId id) const { return types_[id]; }
  const std::vector<std::string>& members_of(TypeId id) const { return members_[id]; }
  bool keeps_namespaces() const { return keeps_namespaces_; }
  // For a type that the encoder adds.
  FullName claim(std::string_view name);

 private:
  NameScope scope_;
  bool keeps_namespaces_;
  std::string home_;  // the namespace of the types that have none of their own
  std::vector<FullName> types_;
  std::vector<std::vector<std::string>> members_;
};

}  // namespace coremodels::avro
