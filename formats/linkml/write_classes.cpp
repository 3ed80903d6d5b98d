// Records as classes.

#include "core/model/ancestry.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "formats/linkml/values.hpp"
#include "formats/linkml/writer.hpp"

namespace coremodels::linkml {

Value Writer::write_class_head(TypeId id) {
  const Type& record = schema_.types[id];
  Value body = Value::object();
  write_parents(id, body);
  write_metadata(record.facts, "class_uri", body);
  for (const Fact& fact : record.facts) {
    if (fact.feature == Feature::Abstract) {
      body.slot(fact.key == "mixin" ? "mixin" : "abstract") = true;
    } else if (fact.feature == Feature::OpenContent) {
      body.slot("extra_slots") = Value::object({{"allowed", true}});
    } else {
      continue;
    }
    tally_.keep_all(fact);
  }
  if (schema_.root == id) body.add("tree_root", true);
  return body;
}

Value Writer::write_class(TypeId id) {
  Value body = write_class_head(id);
  write_attributes(id, body);
  write_keys(id, body);
  write_choices(id, body);
  return body;
}

void Writer::write_parents(TypeId id, Value& body) {
  const std::optional<TypeId> main = inheritance_.main_parent(id);
  for (const TypeId parent : parents_of(schema_, id)) {
    if (parent == main) {
      body.add("is_a", names_.of(parent));
    } else {
      body.slot("mixins").push(names_.of(parent));
    }
  }
  for (const Fact& fact : schema_.types[id].facts) {
    if (fact.feature == Feature::Extends) tally_.keep_all(fact);
  }
}

void Writer::write_attributes(TypeId id, Value& body) {
  Value attributes;
  for (const Element& element : schema_.types[id].elements) {
    attributes.add(names_.attribute(id, element.name), write_slot(id, element));
  }
  for (const auto& [wanted, inherited] : inheritance_.contested(id)) {
    Value slot = write_slot(wanted.owner, *wanted.element);
    if (canonical_json(slot) == canonical_json(write_slot(inherited.owner, *inherited.element))) continue;
    attributes.add(names_.attribute(id, wanted.element->name), std::move(slot));
  }
  if (!attributes.is_null()) body.add("attributes", std::move(attributes));
}

void Writer::write_keys(TypeId id, Value& body) {
  const Type& record = schema_.types[id];
  const Element* identifier = inheritance_.identifier(id);
  std::unordered_set<std::string_view> required;
  for (const Element& element : record.elements) {
    if (element.always_has_value()) required.insert(element.name);
  }
  NameScope key_names({.legalise = legal_name});
  key_names.reserve(kPrimaryKeyName);
  Value keys;
  for (const Fact& fact : record.facts) {
    const bool is_primary = fact.feature == Feature::PrimaryKey;
    if (!is_primary && fact.feature != Feature::UniqueKey) continue;
    const std::vector<std::string> parts = fact.value.texts();
    const auto is_known = [&](const std::string& part) { return inheritance_.has_element(id, part); };
    if (parts.empty() || !std::ranges::all_of(parts, is_known)) continue;
    tally_.keep(fact);
    if (is_primary && identifier != nullptr && parts == std::vector{identifier->name}) continue;
    const auto slots = collect<std::string>(parts, [&](const std::string& part) { return names_.attribute(id, part); });
    Value key = Value::object({{"unique_key_slots", Value::strings(slots)}});
    const auto is_required = [&](const std::string& part) { return required.contains(part); };
    // As in SQL, two objects that lack a part of the key are not the same.
    if (!is_primary && !std::ranges::all_of(parts, is_required)) key.add("consider_nulls_inequal", true);
    const bool takes_primary_name = is_primary && &fact == find(record.facts, Feature::PrimaryKey);
    keys.add(takes_primary_name ? std::string(kPrimaryKeyName)
                                : key_names.claim(fact.key.empty() ? join(slots, "_") + "_key" : fact.key),
             std::move(key));
  }
  if (!keys.is_null()) body.add("unique_keys", std::move(keys));
}

void Writer::write_choices(TypeId id, Value& body) {
  const Type& record = schema_.types[id];
  const auto attribute = [&](const std::string& name) { return names_.attribute(id, name); };
  auto members = record.alternatives();
  for (const Choice& choice : record.choices) {
    tally_.keep(choice);
    if (members[choice.name].empty()) continue;
    Value rule;
    if (!choice.invented) rule.add("title", choice.name);
    write_metadata(choice.facts, "", rule);
    rule.add("exactly_one_of", choice_branches(collect(members[choice.name], attribute), choice.required));
    body.slot("all_of").push(std::move(rule));
  }
}

}  // namespace coremodels::linkml
