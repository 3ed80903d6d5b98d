// Writes primary keys, unique keys and relationships.
#include <fmt/core.h>

#include "core/model/facts/keys.hpp"
#include "core/model/naming.hpp"
#include "formats/odcs/vocabulary.hpp"
#include "formats/odcs/writer.hpp"

namespace coremodels::odcs {

Value strict_rule(std::string_view metric, std::string_view argument, Value content) {
  Value rule;
  rule.add("type", "library");
  rule.add("metric", metric);
  rule.slot("arguments").add(std::string(argument), std::move(content));
  rule.add("mustBe", 0);
  return rule;
}

bool Writer::is_link(const Fact& fact) const {
  return fact.feature == Feature::ForeignKey && schema_.record_of(fact.shapes.front()) != nullptr &&
         !ForeignKey(fact).to().items().empty() && ForeignKey(fact).to().items().size() == key_parts(fact).size();
}

void Writer::give_ids() {
  if (is_native_) return;
  NameScope scope({.legalise = to_identifier});
  const auto cover = [&](TypeId id, const Value& properties) {
    for (const Value& property : properties.items()) {
      if (is_identifier(names_[id]) && is_identifier(property.text())) continue;
      Ids& ids = ids_[&schema_.types[id]];
      if (ids.object.empty()) ids.object = scope.claim(names_[id] + "_obj");
      std::string& own = ids.properties[property.text()];
      if (own.empty()) own = scope.claim(property.text() + "_prop");
    }
  };
  for (TypeId id = 0; id < schema_.types.size(); ++id) {
    for (const Fact& key : schema_.types[id].facts) {
      if (!is_link(key)) continue;
      cover(ForeignKey(key).target(), ForeignKey(key).to());
      if (key_parts(key).size() > 1) cover(id, ForeignKey(key).from());
    }
  }
}

Value Writer::reference_to(TypeId object, const std::string& property) const {
  const auto ids = ids_.find(&schema_.types[object]);
  if (ids == ids_.end() || !ids->second.properties.contains(property)) return names_[object] + "." + property;
  return fmt::format("schema/{}/properties/{}", ids->second.object, ids->second.properties.at(property));
}

Writer::PropertyKeys Writer::take_property_keys(const Type& record) {
  PropertyKeys keys;
  if (const Fact* primary = find(record.facts, Feature::PrimaryKey)) {
    for (const Value& name : primary->value.items()) keys.ranks.try_emplace(name.text(), keys.ranks.size() + 1);
    tally_.keep(*primary);
  }
  for (const Fact& key : record.facts) {
    if (key.feature == Feature::UniqueKey && key.value.items().size() == 1) {
      keys.unique.insert(key.value.items().front().text());
      tally_.keep(key);
    } else if (is_link(key) && key_parts(key).size() == 1) {
      keys.links[key_parts(key).front().text()].push_back(&key);
      tally_.keep_all(key);
    }
  }
  return keys;
}

void Writer::fill_object_keys(TypeId id, PropertyKeys& keys, keyed::Writer& out) {
  const Type& record = schema_.types[id];
  for (const Fact& key : record.facts) {
    if (key.feature == Feature::UniqueKey && key.value.items().size() > 1) {
      tally_.keep(key);
      if (out.state(statement("unique", key.value)))
        out.push("quality", strict_rule("duplicateValues", "properties", key.value));
    }
    if (!is_link(key)) continue;
    tally_.keep_all(key);
    if (!out.state(statement_of(schema_, record, key))) {
      keys.stated_on_object.insert(&key);
    } else if (key_parts(key).size() > 1) {
      Value link = Value::object({{"type", "foreignKey"}});
      for (const Value& name : key_parts(key)) link.slot("from").push(reference_to(id, name.text()));
      for (const Value& name : ForeignKey(key).to().items())
        link.slot("to").push(reference_to(ForeignKey(key).target(), name.text()));
      out.push("relationships", std::move(link));
    }
  }
}

void Writer::fill_property_keys(const Type& record, const Element& element, const PropertyKeys& keys,
                                keyed::Writer& out) {
  if (keys.unique.contains(element.name)) {
    out.put("unique", true);
    out.state(statement("unique"));
  }
  if (const auto rank = keys.ranks.find(element.name); rank != keys.ranks.end()) {
    out.put("primaryKey", true);
    out.put("primaryKeyPosition", rank->second);
  }
  const auto links = keys.links.find(element.name);
  if (links == keys.links.end()) return;
  for (const Fact* key : links->second) {
    if (!out.state(statement_of(schema_, record, *key)) || keys.stated_on_object.contains(key)) continue;
    Value to = reference_to(ForeignKey(*key).target(), ForeignKey(*key).to().items().front().text());
    out.push("relationships", Value::object({{"type", "foreignKey"}, {"to", std::move(to)}}));
  }
}

}  // namespace coremodels::odcs
