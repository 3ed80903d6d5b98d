#include "core/transform/one_model.hpp"

#include <map>
#include <numeric>

#include "core/model/node_json.hpp"
#include "core/model/subjects.hpp"
#include "core/model/walk.hpp"
#include "core/text/files.hpp"
#include "core/text/json.hpp"

namespace coremodels {
namespace {

std::vector<TypeId> each_for_itself(const Schema& schema) {
  std::vector<TypeId> standing(schema.types.size());
  std::iota(standing.begin(), standing.end(), TypeId{0});
  return standing;
}

// An imported type is known by the place of its definition, and gives way to that of the file itself.
void merge_imports(Schema& schema) {
  std::map<const Source*, std::string> files;
  std::map<std::tuple<std::string, std::size_t, Type::Kind>, std::vector<TypeId>> by_place;
  for (const bool imported : {false, true}) {
    for (TypeId id = 0; id < schema.types.size(); ++id) {
      const Type& type = schema.types[id];
      if (type.imported != imported || type.where.source == nullptr) continue;
      const auto [file, is_new] = files.try_emplace(type.where.source);
      if (is_new) file->second = real_path_of(type.where.source->name());
      by_place[{file->second, type.where.offset, type.kind}].push_back(id);
    }
  }
  std::vector<TypeId> standing = each_for_itself(schema);
  for (const auto& [place, ids] : by_place) {
    for (const TypeId id : ids) {
      const Type& copy = schema.types[id];
      const auto is_it = [&](TypeId other) {
        const Type& type = schema.types[other];
        return type.name == copy.name || (!type.imported && !type.anonymous);
      };
      if (copy.imported) standing[id] = *find_where(ids, is_it);
    }
  }
  replace_types(schema, standing);
}

// Without what depends on where in its file it stands.
std::string meaning_of(Type type, const std::vector<std::string>& names) {
  walk(type, [](auto& node) {
    if constexpr (requires { node.facts; }) {
      std::erase_if(node.facts,
                    [](const Fact& fact) { return fact.role() == Role::Form || fact.feature == Feature::Namespace; });
    }
    if constexpr (requires { node.defines_target; }) node.defines_target = false;
  });
  Value parts = Value::strings({type.anonymous ? "" : type.qualified_name()});
  type.imported = false;
  type.enclosing.reset();
  type.path = type.name = type.scope = "";
  parts.push(definition_of(type, names));
  for (const Element& element : type.elements) {
    parts.push(element.name);
    parts.push(definition_of(element, names));
  }
  return compact_json(parts);
}

// All start alike, and each round parts those that refer to unlike ones.
void merge_namesakes(Schema& schema) {
  std::map<std::string, std::vector<TypeId>> by_name;
  for (TypeId id = 0; id < schema.types.size(); ++id) {
    if (!schema.types[id].anonymous) by_name[schema.types[id].qualified_name()].push_back(id);
  }
  std::vector<TypeId> starts;
  for (const auto& [name, ids] : by_name) {
    if (ids.size() > 1) starts.insert(starts.end(), ids.begin(), ids.end());
  }
  const std::vector<bool> matters = reachable_from(schema, std::move(starts), false);
  std::vector<TypeId> standing = each_for_itself(schema);
  std::vector<std::string> names(standing.size());
  for (std::size_t kinds = 0;;) {
    std::map<std::string, TypeId> first;
    for (TypeId id = 0; id < standing.size(); ++id) {
      if (matters[id]) standing[id] = first.try_emplace(meaning_of(schema.types[id], names), id).first->second;
    }
    if (std::exchange(kinds, first.size()) == first.size()) break;
    for (TypeId id = 0; id < standing.size(); ++id) names[id] = std::to_string(standing[id]);
  }
  for (TypeId id = 0; id < standing.size(); ++id) {
    if (schema.types[id].anonymous) standing[id] = id;  // it goes with its owner
    if (!schema.types[id].imported) schema.types[standing[id]].imported = false;
  }
  replace_types(schema, standing);
}

}  // namespace

Schema one_model(std::vector<Schema> parts, std::string name) {
  Schema whole{.name = std::move(name), .format = parts.front().format};
  for (Schema& part : parts) {
    if (part.root) part.types[*part.root].anonymous = false;
    append_schema(std::move(part), whole);
  }
  if (whole.format.empty()) forget_format(whole);
  merge_imports(whole);
  merge_namesakes(whole);
  return whole;
}

}  // namespace coremodels
