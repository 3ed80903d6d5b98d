#include "formats/avro/names.hpp"

#include <algorithm>

#include "core/model/walk.hpp"
#include "core/text/strings.hpp"
#include "formats/avro/avro.hpp"
#include "formats/avro/types.hpp"

namespace coremodels::avro {
namespace {

std::string legal_full_name(std::string_view full_name) {
  std::vector<std::string> parts = split(full_name, '.');
  for (std::string& part : parts) part = to_identifier(part);
  const bool is_reserved = is_primitive_name(parts.back()) ||
                           (parts.size() == 1 && is_one_of(parts[0], {"record", "error", "enum", "fixed", "array",
                                                                      "map", "union", "request"}));
  return join(parts, ".") + (is_reserved ? "_" : "");
}

FullName split_name(const std::string& full_name) {
  const std::size_t dot = full_name.rfind('.');
  return {dot == std::string::npos ? "" : full_name.substr(0, dot), full_name.substr(dot + 1)};
}

// Not every parser lets a type inside a namespace refer to one outside of all, so it is all types or none.
bool can_keep_namespaces(const Schema& schema, Style style) {
  if (schema.format == kName) return true;
  bool is_stated = false;
  walk(schema, [&](const Fact& fact) { is_stated |= fact.feature == Feature::Namespace; });
  return style == Style::Exact && is_stated &&
         std::ranges::all_of(schema.types, [](const Type& type) { return type.anonymous || !type.scope.empty(); });
}

}  // namespace

Names::Names(const Schema& schema, Style style)
    : scope_({.legalise = legal_full_name}), keeps_namespaces_(can_keep_namespaces(schema, style)) {
  const std::optional<TypeId> main = main_type(schema);
  if (keeps_namespaces_ && main) home_ = schema.types[*main].scope;
  std::vector<NameRequest> requests = requests_for_flat_types(schema, "_");
  for (TypeId id = 0; id < requests.size(); ++id) {
    const Type& type = schema.types[id];
    const std::string simple = replace_all(keeps_namespaces_ ? type.name : requests[id].name, ".", "_");
    requests[id].name = FullName{!keeps_namespaces_ ? "" : type.anonymous ? home_ : type.scope, simple}.text();

    std::vector<NameRequest> members = requests_for(type.elements);
    for (const Term& term : type.terms) members.push_back({term.name});
    members_.push_back(NameScope({.legalise = to_identifier}).claim_all(members));
  }
  for (const std::string& name : scope_.claim_all(requests)) types_.push_back(split_name(name));
}

// A default is written from its value, which has the new names, unless it has a spelling of its own.
void follow_names(Schema& schema, const Renaming& /*renaming*/) {
  erase_facts(schema, [](const Fact& fact) {
    return fact.feature == Feature::Spelling && fact.key == "default" &&
           (fact.value.is_object() || fact.value.is_array());
  });
}

FullName Names::claim(std::string_view name) {
  return split_name(scope_.claim(FullName{home_, replace_all(name, ".", "_")}.text()));
}

}  // namespace coremodels::avro
