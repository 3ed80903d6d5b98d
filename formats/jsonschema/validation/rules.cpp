#include "formats/jsonschema/validation/rules.hpp"

#include "core/text/collections.hpp"
#include "core/text/error.hpp"

namespace coremodels::jsonschema {

Rules::Rules(Value schema) : schema_(std::move(schema)), references_(schema_, nullptr) {
  if (rule_for(&schema_) == nullptr) throw InputError(schema_.where, "A JSON Schema is an object or a boolean.");
  for (; !pending_.empty(); pending_.pop_front()) compile(*pending_.front(), rules_.at(pending_.front()));
}

const Rule* Rules::rule_for(const Value* schema) {
  if (schema == nullptr || !(schema->is_object() || schema->is_boolean())) return nullptr;
  const auto [entry, is_new] = rules_.try_emplace(schema);
  if (is_new) pending_.push_back(schema);
  return &entry->second;
}

std::vector<const Rule*> Rules::rules_for(const Value& schemas) {
  return collect<const Rule*>(schemas.items(), [&](const Value& schema) { return rule_for(&schema); });
}

void Rules::compile(const Value& schema, Rule& rule) {
  rule.schema = &schema;
  rule.admits_nothing = schema.is_boolean() && !schema.is_true();
  const bool ignores_siblings =
      references_.main().declared.value_or(Draft::V2020) <= Draft::V7 && schema["$ref"].is_string();
  for (const Member& keyword : schema.members()) {
    if (is_reference_keyword(keyword.key) && keyword.value.is_string()) {
      rule.references.push_back(rule_for(references_.follow(keyword.value)));
      if (rule.references.back() == nullptr) rule.unresolved = keyword.value.text();
    }
    Assertion assertion = ignores_siblings ? nullptr : assertion_for(keyword, schema);
    if (!assertion) continue;
    (keyword.key == "type" ? rule.type : rule.assertions.emplace_back(keyword.key, nullptr).second) =
        std::move(assertion);
  }
  if (!ignores_siblings) compile_applicators(schema, rule);
}

void Rules::compile_applicators(const Value& schema, Rule& rule) {
  const auto under = [&](std::string_view keyword) { return rule_for(schema.find(keyword)); };
  rule.all_of = rules_for(schema["allOf"]);
  rule.any_of = rules_for(schema["anyOf"]);
  rule.one_of = rules_for(schema["oneOf"]);
  rule.negated = under("not");
  rule.condition = under("if");
  rule.then = under("then");
  rule.otherwise = under("else");

  for (const Member& entry : schema["properties"].members()) rule.properties[entry.key] = rule_for(&entry.value);
  for (const Member& entry : schema["patternProperties"].members()) {
    rule.pattern_properties.emplace_back(entry.key, rule_for(&entry.value));
  }
  for (const char* keyword : {"dependencies", "dependentSchemas"}) {
    for (const Member& entry : schema[keyword].members()) {
      if (const Rule* dependent = rule_for(&entry.value)) rule.dependents[entry.key] = dependent;
    }
  }
  rule.other_properties = under("additionalProperties");
  rule.property_names = under("propertyNames");
  rule.unevaluated_properties = under("unevaluatedProperties");

  const bool is_old_tuple = schema["items"].is_array();
  rule.first_items = rules_for(schema[is_old_tuple ? "items" : "prefixItems"]);
  rule.other_items = under(is_old_tuple ? "additionalItems" : "items");
  rule.contained = under("contains");
  rule.least_contained = schema["minContains"].integer().value_or(rule.least_contained);
  rule.most_contained = schema["maxContains"].integer().value_or(rule.most_contained);
  rule.unevaluated_items = under("unevaluatedItems");
  has_unevaluated_ = has_unevaluated_ || rule.unevaluated_items != nullptr || rule.unevaluated_properties != nullptr;
}

}  // namespace coremodels::jsonschema
