// The keys that any definition may have.
#include <unordered_set>

#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "formats/linkml/keys.hpp"
#include "formats/linkml/layout.hpp"
#include "formats/linkml/metadata.hpp"
#include "formats/linkml/writer.hpp"

namespace coremodels::linkml {
namespace {

// Such a key would dangle where shared slots, imports or some of the classes are gone.
bool names_definitions(std::string_view key) {
  return is_expression(key) || is_one_of(key, {"name",
                                               "classes",
                                               "range",
                                               "is_a",
                                               "mixins",
                                               "apply_to",
                                               "domain",
                                               "domain_of",
                                               "owner",
                                               "inverse",
                                               "subproperty_of",
                                               "slot_group",
                                               "in_subset",
                                               "defining_slots",
                                               "classification_rules",
                                               "transitive_form_of",
                                               "reflexive_transitive_form_of",
                                               "usage_slot_name",
                                               "is_usage_slot",
                                               "permissible_values"});
}

// LinkML's examples are text, and for a slot with many values each is one of them.
std::optional<Value> examples_for(const Value& values) {
  Value examples;
  for (const Value& given : values.items()) {
    const Value& value = given.items().size() == 1 ? given.items().front() : given;
    if (value.is_null() || value.is_array() || value.is_object()) return std::nullopt;
    examples.push(Value::object({{"value", value.is_string() ? value.text() : compact_json(value)}}));
  }
  return examples.is_array() ? std::optional(std::move(examples)) : std::nullopt;
}

std::optional<Member> annotation_for(const Fact& fact) {
  const bool is_text = fact.value.is_string();
  switch (fact.feature) {
    case Feature::Label: return is_text ? std::optional(Member{"title", fact.value}) : std::nullopt;
    case Feature::Description: return is_text ? std::optional(Member{"description", fact.value}) : std::nullopt;
    case Feature::Comment:
    case Feature::Aliases: {
      const std::vector<std::string> texts = is_text ? std::vector{fact.value.text()} : fact.value.texts();
      // The loader refuses an empty item.
      if (texts.empty() || std::find(texts.begin(), texts.end(), "") != texts.end()) return std::nullopt;
      return Member{fact.feature == Feature::Comment ? "comments" : "aliases", Value::strings(texts)};
    }
    case Feature::Deprecated: return Member{"deprecated", is_text ? fact.value : Value(kNoReason)};
    case Feature::Examples:
      if (std::optional<Value> examples = examples_for(fact.value)) return Member{"examples", std::move(*examples)};
      return std::nullopt;
    default: return std::nullopt;
  }
}

}  // namespace

// A key that the body has already stays as it is, and a fact that would give it again is reported.
void Writer::write_metadata(const Facts& facts, std::string_view iri_key, Value& body) {
  for (const Fact& fact : facts) {
    const bool says_nothing = fact.feature == Feature::Deprecated && fact.value.is_boolean() && !fact.value.is_true();
    std::optional<Member> member = says_nothing ? std::nullopt : annotation_for(fact);
    if (member && body.find(member->key) == nullptr) {
      body.edit_members().push_back(std::move(*member));
    } else if (member && fact.feature == Feature::Comment) {
      body.slot("comments").push(fact.value);
    } else if (!says_nothing) {
      continue;
    }
    tally_.keep(fact);
  }
  write_mappings(facts, iri_key, body);
  if (is_native_) write_native(facts, body);
}

// With no `iri_key` the definition has no IRI of its own, and each mapping is a match.
void Writer::write_mappings(const Facts& facts, std::string_view iri_key, Value& body) {
  for (const Fact* mapping : semantic::iri_mappings(facts)) {
    std::optional<std::string> curie = mapping != iris_.id_mapping() ? iris_.curie_for(*mapping) : std::nullopt;
    if (!curie) continue;
    tally_.keep(*mapping);
    if (!iri_key.empty() && body.find(iri_key) == nullptr) {
      body.add(std::string(iri_key), std::move(*curie));
    } else {
      body.slot("exact_mappings").push(std::move(*curie));
    }
  }
}

void Writer::write_native(const Facts& facts, Value& body) {
  std::unordered_set<std::string> written;
  for (const Member& member : body.members()) written.insert(member.key);
  for (const Fact& fact : facts) {
    if (fact.feature != Feature::NativeNote && fact.feature != Feature::NativeConstraint) continue;
    if (fact.key == kDictionary || (!for_layout_ && names_definitions(fact.key))) continue;
    if (written.insert(fact.key).second) {
      body.add(fact.key, fact.value);
    } else if (is_one_of(fact.key, {"examples", "deprecated"})) {  // it says more than the fact that was read from it
      body.slot(fact.key) = fact.value;
    } else {
      continue;
    }
    tally_.keep(fact);
  }
}

}  // namespace coremodels::linkml
