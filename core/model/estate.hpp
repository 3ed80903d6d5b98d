#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/model/schema.hpp"

namespace coremodels {

// A stream, table, model or DAG: a record whose `path` is its subject.
struct Dataset {
  TypeId type = 0;
  bool declares_fields = true;  // otherwise its fields are unknown, which is not the same as none
};

struct Edge {
  std::string from;  // subjects
  std::string to;
  auto operator<=>(const Edge&) const = default;
};

// One vendor's artifacts, normalised, in the model that conversions use.
struct Estate {
  const Type& type_of(const Dataset& dataset) const { return schema.types[dataset.type]; }

  Schema schema;
  std::vector<Dataset> datasets;
  std::vector<Edge> lineage;
};

// A name as one part of a subject: in double quotes if it holds a dot, a quote or `*`.
std::string subject_part(std::string_view name);
std::string field_subject(std::string_view owner, std::string_view field_name);

// Copies types from one schema into another, each once, with all that they reach. A nested type's path becomes the
// subject of the first field that uses it.
class Graft {
 public:
  Graft(const Schema& from, Schema& into) : from_(from), into_(into) {}

  TypeId copy_type(TypeId id, const std::string& subject);
  Element copy_element(Element element, std::string_view owner_subject);

 private:
  TypeId enqueue(TypeId id, const std::string& subject);
  void redirect(auto& node, const std::string& subject);
  void drain();

  const Schema& from_;
  Schema& into_;
  std::unordered_map<TypeId, TypeId> copies_;
  std::vector<TypeId> unfinished_;
};

}  // namespace coremodels
