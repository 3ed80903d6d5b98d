#include "formats/protobuf/previous_names.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "core/model/facts/keys.hpp"
#include "core/text/strings.hpp"
#include "core/transform/lowering/renaming.hpp"
#include "formats/protobuf/names.hpp"
#include "formats/protobuf/protobuf.hpp"
#include "formats/protobuf/reserved.hpp"

namespace coremodels::protobuf {
namespace {

// Its letters and digits, in lower case, without those of its enum's name.
std::string bare_value(std::string_view value, std::string_view enum_name) {
  const auto letters = [](std::string_view name) { return lower_case(replace_all(to_word(name), "_", "")); };
  const std::string all = letters(value);
  const std::string prefix = letters(enum_name);
  return all.starts_with(prefix) && all != prefix ? all.substr(prefix.size()) : all;
}

void spell_values_as_before(Type& taxonomy, const Type& was, bool is_styled, Tally& tally) {
  const std::string prefix = value_prefix(was.name);
  std::set<std::string> taken;
  for (const Term& term : taxonomy.terms) taken.insert(term.name);
  std::set<std::string> old_names;
  std::map<std::string, std::vector<std::string>> by_letters;
  std::map<std::string, int> claimants;
  std::vector<std::string> ordinary;
  for (const Term& term : was.terms) {
    old_names.insert(term.name);
    by_letters[bare_value(term.name, was.name)].push_back(term.name);
    if (number_in(term.facts) != 0) ordinary.push_back(term.name);
  }
  for (const Term& term : taxonomy.terms) ++claimants[bare_value(term.name, was.name)];
  const auto all_are = [&](const auto& test) { return !ordinary.empty() && std::ranges::all_of(ordinary, test); };
  const bool has_prefixes = !is_styled && all_are([&](const std::string& name) { return name.starts_with(prefix); });
  const bool has_capitals = all_are([](const std::string& name) { return name == upper_case(name); });
  for (Term& term : taxonomy.terms) {
    const std::string letters = bare_value(term.name, was.name);
    const std::vector<std::string>& namesakes = by_letters[letters];
    if (old_names.contains(term.name) || claimants[letters] > 1) continue;
    std::string name = term.name;
    if (namesakes.size() == 1) {
      name = namesakes.front();
    } else if (has_prefixes && !name.starts_with(prefix)) {
      if (has_capitals) name = upper_case(in_case(name, Case::Snake));
      name.insert(0, prefix);
    }
    if (!taken.insert(name).second) continue;
    tally.note(term, Cause::NameChanged,
               fmt::format("'{}' is written as '{}', in the way of the previous version.", term.name, name));
    term.name = std::move(name);
  }
}

// `written` has the names that the members would be written with.
template <class Member>
void avoid_reserved_names(std::vector<Member>& members, const std::vector<std::string>& written,
                          const Reserved& reserved, Tally& tally) {
  NameScope names;
  for (const std::string& name : reserved.names) names.reserve(name);
  for (const std::string& name : written) names.reserve(name);
  for (std::size_t at = 0; at < members.size(); ++at) {
    if (!reserved.names.contains(written[at])) continue;
    Member& member = members[at];
    member.name = names.claim(written[at]);
    std::erase_if(member.facts,
                  [](const Fact& fact) { return fact.feature == Feature::Spelling && fact.key == kSourceName; });
    tally.note(member, Cause::NameChanged,
               fmt::format("The previous version reserves the name '{}', so it is written as '{}'.", written[at],
                           member.name));
  }
}

// A protobuf source is written as its author spelled it.
void note_reserved_names(const auto& members, const Reserved& reserved, Tally& tally) {
  for (const auto& member : members) {
    if (!reserved.names.contains(member.name)) continue;
    tally.note(member, Cause::NumberDropped,
               fmt::format("The previous version reserves the name '{}', and the source uses it again.", member.name));
  }
}

}  // namespace

void follow_previous_names(Schema& schema, const std::vector<const Type*>& before, const EncodeOptions& options,
                           Tally& tally) {
  const bool is_native = schema.format == kName;
  for (TypeId id = 0; id < before.size() && !is_native; ++id) {
    if (before[id] != nullptr)
      spell_values_as_before(schema.types[id], *before[id], options.naming == Naming::Idiomatic, tally);
  }
  const Names names(schema, options);
  bool has_renamed = false;
  for (TypeId id = 0; id < before.size(); ++id) {
    if (before[id] == nullptr) continue;
    Type& type = schema.types[id];
    Reserved reserved;
    reserved.add_all(before[id]->facts);
    if (is_native) {
      note_reserved_names(type.elements, reserved, tally);
      note_reserved_names(type.terms, reserved, tally);
    } else if (type.is(Type::Kind::Taxonomy)) {
      avoid_reserved_names(type.terms, names.types[id].members, reserved, tally);
    } else {
      const std::vector<std::string> old_names = collect(type.elements, &Element::name);
      avoid_reserved_names(type.elements, names.types[id].members, reserved, tally);
      if (old_names != collect(type.elements, &Element::name)) has_renamed = true;
    }
  }
  // Keys name fields, and protobuf has no place for them.
  if (has_renamed) erase_facts(schema, [](const Fact& fact) { return is_key(fact.feature); });
}

}  // namespace coremodels::protobuf
