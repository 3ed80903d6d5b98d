#include "core/graph/copies.hpp"

#include <map>
#include <numeric>

#include "core/model/node_json.hpp"
#include "core/model/walk.hpp"
#include "core/text/json.hpp"

namespace coremodels {
namespace {

std::string content_of(const Type& type, const std::vector<std::string>& names) {
  std::string content;
  append_json_string(content, type.name);
  open_definition(content, type, names);
  for (const Element& element : type.elements) {
    append_json_string(content += '}', element.name);
    open_definition(content, element, names);
  }
  return content;
}

}  // namespace

void merge_copies(Schema& schema) {
  std::vector<TypeId> nested;
  std::vector<std::string> names(schema.types.size());
  for (TypeId id = 0; id < names.size(); ++id) {
    const Type& type = schema.types[id];
    if ((type.imported || type.anonymous) && schema.root != id) {
      nested.push_back(id);
    } else {
      names[id] = std::to_string(id);
    }
  }
  std::vector<TypeId> standing(names.size());
  std::iota(standing.begin(), standing.end(), TypeId{0});
  // All nested types start alike, and each round parts those that refer to unlike ones.
  for (std::size_t kinds = 0;;) {
    std::map<std::string, TypeId> first;
    for (const TypeId id : nested)
      standing[id] = first.try_emplace(content_of(schema.types[id], names), id).first->second;
    if (std::exchange(kinds, first.size()) == first.size()) break;
    for (const TypeId id : nested) names[id] = std::to_string(standing[id]);
  }
  // Two definitions in place may agree by chance, and stay two.
  walk(schema, [&](const Shape& shape) {
    if (shape.is(Shape::Kind::Reference) && shape.defines_target && schema.types[shape.target].anonymous)
      standing[shape.target] = shape.target;
  });
  replace_types(schema, standing);
}

}  // namespace coremodels
