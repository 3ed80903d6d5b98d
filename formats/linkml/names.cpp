#include "formats/linkml/names.hpp"

#include <numeric>

#include "core/model/ancestry.hpp"
#include "core/text/strings.hpp"
#include "formats/linkml/builtins.hpp"
#include "formats/linkml/parents.hpp"

namespace coremodels::linkml {
namespace {

std::string legal_type_name(std::string_view name) {
  const std::string legal = legal_name(name);
  return builtin_shape(legal, {}) ? legal + "_type" : legal;
}

// LinkML's tools turn a slot's name into snake case and a type's into Pascal case, where they must still differ.
std::string as_slot_key(std::string_view name) { return replace_all(replace_all(name, " ", "_"), "-", "_"); }

// For each type, one of those that it is joined to by inheritance.
std::vector<TypeId> families_of(const Schema& schema) {
  std::vector<TypeId> families(schema.types.size());
  std::iota(families.begin(), families.end(), TypeId{0});
  const auto head_of = [&](TypeId id) {
    while (families[id] != id) id = families[id] = families[families[id]];
    return id;
  };
  for (TypeId id = 0; id < families.size(); ++id) {
    for (const TypeId parent : parents_of(schema, id)) families[head_of(id)] = head_of(parent);
  }
  for (TypeId id = 0; id < families.size(); ++id) families[id] = head_of(id);
  return families;
}

}  // namespace

std::string legal_name(std::string_view name) {
  std::string legal(trim(name));
  for (char& letter : legal) {
    const bool is_allowed =
        is_word_character(letter) || !is_ascii(letter) || letter == ' ' || letter == '-' || letter == '.';
    if (!is_allowed) letter = '_';
  }
  if (pascal_case(legal).empty()) return "unnamed" + legal;
  return is_python_member(legal) ? legal + "_" : legal;
}

Names::Names(const Schema& schema, bool as_they_are) : scope_({.legalise = legal_type_name, .identity = pascal_case}) {
  if (as_they_are) {
    for (const Type& type : schema.types) types_.push_back(type.name);
    return;
  }
  std::vector<NameRequest> requests = requests_for_flat_types(schema, "_");
  for (TypeId id = 0; id < requests.size(); ++id) {
    // The loader makes a URI of a scalar type's name, and refuses one that is not ASCII.
    std::string& name = requests[id].name;
    if (schema.types[id].is(Type::Kind::Alias) && !std::ranges::all_of(name, is_ascii)) {
      name = to_identifier(name);
    }
  }
  types_ = scope_.claim_all(requests);
  name_attributes(schema);
}

void Names::name_attributes(const Schema& schema) {
  families_ = families_of(schema);
  attributes_.resize(families_.size());
  std::vector<std::vector<NameRequest>> requests(families_.size());
  for (TypeId id = 0; id < families_.size(); ++id) {
    for (const Element& element : schema.types[id].elements) {
      const bool is_new = attributes_[families_[id]].try_emplace(element.name).second;
      if (is_new) requests[families_[id]].push_back({element.name, element.invented});
    }
  }
  for (TypeId family = 0; family < requests.size(); ++family) {
    std::vector<std::string> names =
        NameScope({.legalise = legal_name, .identity = as_slot_key}).claim_all(requests[family]);
    for (std::size_t at = 0; at < names.size(); ++at)
      attributes_[family][requests[family][at].name] = std::move(names[at]);
  }
}

const std::string& Names::attribute(TypeId record, const std::string& element) const {
  return attributes_.empty() ? element : attributes_[families_[record]].at(element);
}

bool is_python_member(std::string_view key) {
  return is_one_of(key, {"self", "_root", "_if_missing", "_hide_list", "_keys", "_items", "_values", "_get", "_default",
                         "_setdefault", "_as_dict", "_as_json", "_as_json_obj", "__class__", "__dict__"});
}

Value loadable(Value definitions) {
  const std::vector<Member>& members = definitions.members();
  if (std::ranges::none_of(members, [](const Member& m) { return is_python_member(m.key); })) {
    return definitions;
  }
  Value list;
  for (const Member& member : members) {
    const bool is_bare = member.value.members().empty() && !member.key.empty();  // the loader refuses an empty item
    list.push(is_bare ? Value(member.key) : Value::object({member}));
  }
  return list;
}

}  // namespace coremodels::linkml
