#include "formats/protobuf/names.hpp"

#include <algorithm>

#include "core/model/walk.hpp"
#include "core/text/strings.hpp"
#include "core/transform/lowering/renaming.hpp"
#include "formats/protobuf/detached.hpp"
#include "formats/protobuf/features.hpp"
#include "formats/protobuf/reserved.hpp"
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

// The style guide has ASCII words with one `_` between them, and a letter first.
std::string plain_words(std::string_view name) {
  std::vector<std::string> words = split(in_case(to_word(name), Case::Snake), '_');
  std::erase(words, "");
  return join(words, "_");
}

std::string styled_field_name(std::string_view name) {
  const std::string words = plain_words(name);
  return words.empty() ? "field" : is_digit(words[0]) ? "field_" + words : words;
}

std::string styled_type_name(std::string_view name) {
  const std::string words = pascal_case(to_word(name));
  return words.empty() || is_digit(words[0]) ? "Type" + words : words;
}

// Under which JSON has the field's data so far; empty if protoc may choose.
std::string json_name_of(const Element& field, const std::string& written, bool was_protobuf) {
  const Fact* former = find(field.facts, Feature::Spelling, kSourceName);
  const std::string& name = former != nullptr ? former->value.text() : field.name;
  const std::string json = was_protobuf ? option_in(field.facts, "json_name", camel_case(name, false)) : name;
  const bool is_spellable = !(json.starts_with('[') && json.ends_with(']')) && json.find('\0') == std::string::npos;
  const bool is_implied =
      (json == camel_case(written, false) && (was_protobuf || former != nullptr)) || (!was_protobuf && json == written);
  return field.invented || !is_spellable || is_implied ? "" : json;
}

void name_fields(const Type& message, bool is_styled, bool was_protobuf, TypeNames& names) {
  for (const Element& field : message.elements) {
    if (field.shape.is(Shape::Kind::Map))
      names.map_entries.insert(camel_case(to_identifier(field.name), true) + "Entry");
  }
  const auto legalise = [&](std::string_view name) {
    const std::string identifier = is_styled ? styled_field_name(name) : to_identifier(name);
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
    const std::string json = json_name_of(field, names.members[at], was_protobuf);
    if (!json.empty() && originals.insert(json).second) names.json_names[at] = json;
  }
  // A kept original may be what protoc would make of another field's name.
  for (std::size_t at = 0; at < names.members.size(); ++at) {
    if (names.json_names[at].empty() && originals.contains(camel_case(names.members[at], false))) {
      names.json_names[at] = names.members[at];
    }
  }
}

// Each has its enum's prefix, and the one that an unset field reads as ends in UNSPECIFIED.
std::string styled_value_name(const Term& term, const std::string& prefix) {
  std::string name = upper_case(plain_words(term.name));
  if (!name.starts_with(prefix)) name = prefix + (name.empty() ? "VALUE" : name);
  if (number_in(term.facts) != 0 || name.ends_with("_UNSPECIFIED")) return name;
  return (name.ends_with("_UNKNOWN") ? name.substr(0, name.rfind('_')) : name) + "_UNSPECIFIED";
}

// Enum values live in the package's scope. They keep their spelling unless one is taken there; then all get a prefix.
void name_values(const Type& taxonomy, bool is_styled, NameScope& package, TypeNames& names) {
  const std::string prefix = is_styled ? value_prefix(names.name) : upper_case(snake_case(names.name)) + "_";
  const std::string own_letters = letters_of(names.name);
  NameScope values({legal_value_name, [&](std::string_view value) {
                      const std::string letters = letters_of(value);
                      const bool has_prefix = letters.starts_with(own_letters) && letters != own_letters;
                      return letters.substr(has_prefix ? own_letters.size() : 0);
                    }});
  const bool needs_prefix = std::ranges::any_of(
      taxonomy.terms, [&](const Term& term) { return !package.is_free(legal_value_name(term.name)); });
  auto requests = collect<NameRequest>(taxonomy.terms, [&](const Term& term) {
    return NameRequest{is_styled ? styled_value_name(term, prefix) : needs_prefix ? prefix + term.name : term.name};
  });
  const bool needs_zero = taxonomy.terms.empty() || number_in(taxonomy.terms.front().facts) != 0;
  if (needs_zero) requests.insert(requests.begin(), {prefix + "UNSPECIFIED", !is_styled});

  names.members = values.claim_all(requests);
  for (std::size_t at = 0; at < requests.size(); ++at) {
    while (!package.reserve(names.members[at])) names.members[at] = values.claim(requests[at].name);
  }
  if (!needs_zero) return;
  names.zero_value = names.members.front();
  names.members.erase(names.members.begin());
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

// As buf tells words apart: a capital starts one where a small letter is beside it.
std::string value_prefix(std::string_view enum_name) {
  std::string prefix;
  for (std::size_t at = 0; at < enum_name.size(); ++at) {
    const bool is_beside_small =
        at > 0 && (is_lower(enum_name[at - 1]) || (at + 1 < enum_name.size() && is_lower(enum_name[at + 1])));
    if (is_upper(enum_name[at]) && is_beside_small && !prefix.ends_with('_')) prefix += '_';
    prefix += to_upper(enum_name[at]);
  }
  return prefix + "_";
}

bool stands_for_unset(std::string_view name) {
  return upper_case(name).ends_with("UNSPECIFIED") || upper_case(name).ends_with("UNKNOWN");
}

Names::Names(const Schema& schema, const EncodeOptions& options)
    : package(options.package.empty() ? package_of(schema) : options.package), types(schema.types.size()) {
  const bool is_styled = options.naming == Naming::Idiomatic;
  const bool was_protobuf = is_detached(schema);
  NameScope scope({.legalise = is_styled ? styled_type_name : legal_type_name, .separator = is_styled ? "" : "_"});
  if (package.empty()) scope.reserve("google");  // an import may define that package
  const std::vector<std::string> type_names = scope.claim_all(requests_for_flat_types(schema, "_"));
  for (const Fact& fact : schema.facts) {
    if (was_protobuf && fact.feature == Feature::Service) services.push_back(scope.claim(fact.key));
  }
  for (TypeId id = 0; id < types.size(); ++id) {
    types[id].name = type_names[id];
    if (schema.types[id].is(Type::Kind::Taxonomy)) {
      name_values(schema.types[id], is_styled, scope, types[id]);
    } else {
      name_fields(schema.types[id], is_styled, was_protobuf, types[id]);
    }
  }
  shadows_google =
      !package.empty() && (!scope.is_free("google") || ("." + package + ".").find(".google.", 1) != std::string::npos);
}

}  // namespace coremodels::protobuf
