// A cluster holds objects that the old version took. The new one has to take them too, and keep all their fields.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/audit/evolution.hpp"
#include "core/audit/verdicts.hpp"
#include "core/model/walk.hpp"
#include "core/text/strings.hpp"
#include "formats/crd/crd.hpp"
#include "formats/jsonschema/jsonschema.hpp"

namespace coremodels::crd {
namespace {

using Kind = Change::Kind;
using enum Severity;

constexpr const char* kKeepsUnknown = "x-kubernetes-preserve-unknown-fields";
constexpr const char* kEmbedsResource = "x-kubernetes-embedded-resource";

bool is_set(const Facts& facts, const char* key) {
  const Fact* note = find(facts, Feature::NativeNote, key);
  return note != nullptr && note->value.is_true();
}

bool keeps_unknown(const Facts& facts) {
  return is_set(facts, kKeepsUnknown) || is_set(facts, "preserveUnknownFields");
}

bool says_nothing(const Shape& shape) { return shape.is(Shape::Kind::Any) && shape.facts.empty(); }

void close(Type& record) {
  std::erase_if(record.facts, [](const Fact& fact) {
    return fact.feature == Feature::OpenContent && says_nothing(fact.shapes.front());
  });
}

// A field that is not declared is pruned, which to whoever stored it is as bad as a refusal.
void close_unless_kept(Schema& schema, Shape& shape, const Facts& notes) {
  if (keeps_unknown(notes) || keeps_unknown(shape.facts)) return;
  if (schema.record_of(shape) != nullptr) close(schema.types[shape.target]);
  if (shape.is(Shape::Kind::Map) && says_nothing(shape.item())) shape.item() = Shape::never(shape.where);
  for (Shape& member : shape.members) close_unless_kept(schema, member, {});
}

// Without the spaces that only lay it out. One with a raw or a long string, or a comment, stays as it is.
std::string plain_cel(const std::string& rule) {
  std::string plain;
  for (std::size_t at = 0; at < rule.size(); ++at) {
    const char c = rule[at];
    if (rule.compare(at, 2, "//") == 0) return rule;
    if (c == '"' || c == '\'') {
      if ((at > 0 && is_word_character(rule[at - 1])) || rule.compare(at, 3, std::string(3, c)) == 0) return rule;
      const std::size_t start = ++at;
      while (at < rule.size() && rule[at] != c) at += rule[at] == '\\' ? 2 : 1;
      if (at >= rule.size()) return rule;
      const std::string text = rule.substr(start, at - start);
      const char quote = text.find_first_of("\"'") == std::string::npos ? '"' : c;
      plain += quote + text + quote;
    } else if (!is_space(c)) {
      if (!plain.empty() && is_space(rule[at - 1]) && is_word_character(plain.back()) && is_word_character(c))
        plain += ' ';
      plain += c;
    }
  }
  return plain;
}

// Rules that differ only in layout get one spelling.
void spell_rules_alike(Schema& before, Schema& after) {
  std::map<std::string, std::string> spellings;
  for (Schema* schema : {&before, &after}) {
    walk(*schema, [&](Fact& fact) {
      if (fact.feature == Feature::NativeConstraint && fact.key == "CEL" && fact.value.is_string())
        fact.value = spellings.try_emplace(plain_cel(fact.value.text()), fact.value.text()).first->second;
    });
  }
}

void normalise(Estate& before, Estate& after) {
  spell_rules_alike(before.schema, after.schema);
  for (Estate* side : {&before, &after}) {
    Schema& schema = side->schema;
    for (Type& type : schema.types) {
      if (!type.anonymous && !keeps_unknown(type.facts)) close(type);
      if (type.is(Type::Kind::Alias)) close_unless_kept(schema, type.aliased, type.facts);
      for (Element& field : type.elements) {
        // The server knows what is in `metadata`.
        if (type.anonymous || field.name != "metadata") close_unless_kept(schema, field.shape, field.facts);
        if (has(field.facts, Feature::Default)) field.required = false;
      }
    }
  }
}

Bearing bearing_of(const Fact& fact) {
  if (fact.feature != Feature::NativeNote) return jsonschema::kEvolution.bearing_of(fact);
  if (is_one_of(fact.key, {kKeepsUnknown, "preserveUnknownFields", "additionalPrinterColumns", "deprecationWarning"}))
    return Bearing::None;
  if (is_one_of(fact.key, {kServed, kStorage, "names", "x-kubernetes-list-type", "x-kubernetes-map-type"}))
    return Bearing::Note;
  if (is_one_of(fact.key, {kScope, kGroup, kPlural, kSubresources, kEmbedsResource, "conversion", "selectableFields"}))
    return Bearing::Definition;
  return jsonschema::kEvolution.bearing_of(fact);
}

struct Weight {
  Severity severity;
  std::string_view detail{};
  bool removes_operation = false;
};

Weight weigh_note(Change& change) {
  const auto [was, now] = change.fact;
  const std::string& key = (was != nullptr ? was : now)->key;
  if (!key.empty()) change.what = key;
  if (key == kServed && was != nullptr && was->value.is_true()) return {Error, "Its clients get no answer.", true};
  if (is_one_of(key, {kScope, kGroup, kPlural})) return {Error, "It is part of each object's URL."};
  if (key == kEmbedsResource && now != nullptr && now->value.is_true())
    return {Error, "Stored objects may lack a kind."};
  const auto is_gone = [&, now = now](const Member& one) {
    return now == nullptr || now->value.find(one.key) == nullptr;
  };
  if (key == kSubresources && was != nullptr && std::ranges::any_of(was->value.members(), is_gone))
    return {Error, "Its clients get no answer.", true};
  return {change.kind == Kind::DefinitionChanged ? Warning : Info};
}

Weight weigh(Change& change, Effect breaking) {
  if (change.kind == Kind::NotCompared) return {Error};
  if (change.kind == Kind::DatasetRemoved) {
    const Facts& notes = change.type.before->facts;
    change.detail.clear();
    return is_set(notes, kServed) || is_set(notes, kStorage) ? Weight{Error, "", true} : Weight{Info};
  }
  if (change.kind == Kind::FieldRemoved || change.what == "type of undeclared properties")
    change.route = nullptr;  // no validator would refuse it
  if (change.kind == Kind::FieldRemoved) return {Error, "It would be pruned from stored objects."};
  if ((change.effect & breaking).any()) return {Error};
  const bool is_of_note = change.feature == Feature::NativeNote || change.feature == Feature::Default;
  return is_of_note ? weigh_note(change) : Weight{Info};
}

std::vector<Finding> weigh_all(Comparison& comparison, Versions<const Estate*> /*sides*/, Compatibility mode) {
  const Effect breaking = mode == Compatibility::Unnamed ? kTightens : breaking_in(mode);
  Examples examples(comparison, breaking);
  std::vector<Finding> findings;
  for (Change& change : comparison.changes()) {
    const Weight weight = weigh(change, breaking);
    change.detail = trim(fmt::format("{} {}", change.detail, weight.detail));
    Finding& finding = findings.emplace_back(finding_between_versions(change, weight.severity));
    if (weight.removes_operation) finding.code = kOperationRemoved;
    if (change.kind == Kind::DatasetRemoved) finding.message = "The version is gone.";
    examples.add(change, finding);
  }
  return findings;
}

}  // namespace

const Evolution kEvolution{.bearing_of = bearing_of, .normalise = normalise, .weigh_all = weigh_all};

}  // namespace coremodels::crd
