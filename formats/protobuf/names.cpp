#include "formats/protobuf/names.hpp"

#include <algorithm>

#include "core/model/walk.hpp"
#include "core/text/strings.hpp"
#include "formats/protobuf/types.hpp"

namespace coremodels::protobuf {
namespace {

std::string legal_type_name(std::string_view name) {
  const std::string identifier = to_identifier(name);
  const bool is_keyword =
      find_built_in(identifier) != nullptr ||
      is_one_of(identifier, {"option", "group", "message", "enum", "oneof", "map", "reserved", "extend", "extensions",
                             "optional", "repeated", "required", "export", "local"});
  return identifier + (is_keyword ? "_" : "");
}

std::string legal_value_name(std::string_view name) {
  return to_identifier(name) + (is_one_of(name, {"option", "reserved"}) ? "_" : "");
}

// protoc tells names apart by this alone, because of their JSON forms.
std::string letters_of(std::string_view name) { return lower_case(replace_all(name, "_", "")); }

void name_fields(const Type& message, TypeNames& names) {
  for (const Element& field : message.elements) {
    if (field.shape.is(Shape::Kind::Map))
      names.map_entries.insert(camel_case(to_identifier(field.name), true) + "Entry");
  }
  const auto legalise = [&](std::string_view name) {
    const std::string identifier = to_identifier(name);
    return identifier + (names.map_entries.contains(identifier) ? "_" : "");
  };
  std::vector<NameRequest> requests = requests_for(message.elements);
  for (const Choice& choice : message.choices) requests.push_back({choice.name, choice.invented});
  names.members = NameScope({legalise, letters_of}).claim_all(requests);
  names.oneofs.assign(names.members.begin() + std::ssize(message.elements), names.members.end());
  names.members.resize(message.elements.size());

  std::unordered_set<std::string> originals;
  names.json_names.resize(names.members.size());
  for (std::size_t at = 0; at < names.members.size(); ++at) {
    const Element& field = message.elements[at];
    if (field.shape.is(Shape::Kind::Map)) names.map_entries.insert(camel_case(names.members[at], true) + "Entry");
    const bool is_spellable =
        !(field.name.starts_with('[') && field.name.ends_with(']')) && field.name.find('\0') == std::string::npos;
    if (field.name == names.members[at] || field.invented || !is_spellable) continue;
    names.json_names[at] = *originals.insert(field.name).first;
  }
  // A kept original may be what protoc would make of another field's name.
  for (std::size_t at = 0; at < names.members.size(); ++at) {
    if (names.json_names[at].empty() && originals.contains(camel_case(names.members[at], false))) {
      names.json_names[at] = names.members[at];
    }
  }
}

// Enum values live in the package's scope. They keep their spelling unless one is taken there; then all get a prefix.
void name_values(const Type& taxonomy, NameScope& package, TypeNames& names) {
  const std::string prefix = upper_case(snake_case(names.name)) + "_";
  const std::string own_letters = letters_of(names.name);
  NameScope values({legal_value_name, [&](std::string_view value) {
                      const std::string letters = letters_of(value);
                      const bool has_prefix = letters.starts_with(own_letters) && letters != own_letters;
                      return letters.substr(has_prefix ? own_letters.size() : 0);
                    }});
  const bool needs_prefix = std::ranges::any_of(
      taxonomy.terms, [&](const Term& term) { return !package.is_free(legal_value_name(term.name)); });
  auto requests = collect<NameRequest>(
      taxonomy.terms, [&](const Term& term) { return NameRequest{needs_prefix ? prefix + term.name : term.name}; });
  const Fact* first = taxonomy.terms.empty() ? nullptr : find(taxonomy.terms.front().facts, Feature::Number);
  const bool needs_zero = first == nullptr || first->value.integer() != 0;
  if (needs_zero) requests.push_back({prefix + "UNSPECIFIED", true});

  names.members = values.claim_all(requests);
  for (std::size_t at = 0; at < requests.size(); ++at) {
    while (!package.reserve(names.members[at])) names.members[at] = values.claim(requests[at].name);
  }
  if (!needs_zero) return;
  names.zero_value = names.members.back();
  names.members.pop_back();
}

std::string package_of(const Schema& schema) {
  const std::optional<TypeId> main = main_type(schema);
  bool is_stated = false;
  walk(schema, [&](const Fact& fact) { is_stated |= fact.feature == Feature::Namespace; });
  if (!main || !is_stated || schema.types[*main].scope.empty()) return "";
  std::vector<std::string> parts = split(schema.types[*main].scope, '.');
  for (std::string& part : parts) part = to_identifier(part);
  return join(parts, ".");
}

}  // namespace

std::string camel_case(std::string_view name, bool capital) {
  std::string result;
  for (const char letter : name) {
    if (letter != '_') result += capital ? to_upper(letter) : letter;
    capital = letter == '_';
  }
  return result;
}

std::string outer_scope(const std::string& name) {
  const std::size_t dot = name.rfind('.');
  return dot == std::string::npos ? "" : name.substr(0, dot);
}

std::string inside(const std::string& scope, std::string_view name) {
  return scope.empty() ? std::string(name) : (scope + ".").append(name);
}

bool stands_for_unset(std::string_view name) {
  return upper_case(name).ends_with("UNSPECIFIED") || upper_case(name).ends_with("UNKNOWN");
}

Names::Names(const Schema& schema) : package(package_of(schema)), types(schema.types.size()) {
  NameScope scope({.legalise = legal_type_name});
  if (package.empty()) scope.reserve("google");  // an import may define that package
  const std::vector<std::string> type_names = scope.claim_all(requests_for_flat_types(schema, "_"));
  for (TypeId id = 0; id < types.size(); ++id) {
    types[id].name = type_names[id];
    if (schema.types[id].is(Type::Kind::Taxonomy)) {
      name_values(schema.types[id], scope, types[id]);
    } else {
      name_fields(schema.types[id], types[id]);
    }
  }
  shadows_google =
      !package.empty() && (!scope.is_free("google") || ("." + package + ".").find(".google.", 1) != std::string::npos);
}

}  // namespace coremodels::protobuf
