// Reads enums, quality rules, custom properties and authoritative definitions.
#include <algorithm>

#include "core/text/strings.hpp"
#include "formats/common/semantic/prefixes.hpp"
#include "formats/odcs/reading.hpp"
#include "formats/odcs/vocabulary.hpp"

namespace coremodels::odcs {
namespace {

// The metric of a rule that tolerates no offender; empty for any other rule.
std::string_view strict_metric(const Value& rule) {
  if (rule.find("type") != nullptr && !rule["type"].is_text("library")) return "";
  const std::string& metric = rule[rule.find("metric") != nullptr ? "metric" : "rule"].text();
  if (count_thresholds(rule) > 1) return "";
  const auto says = [&](std::string_view key, int count) {
    return rule[key].integer() == count || rule[key].is_text(std::to_string(count));
  };
  const bool is_strict = says("mustBe", 0) || says("mustBeLessOrEqualTo", 0) ||
                         (says("mustBeLessThan", 1) && !rule["unit"].is_text("percent")) ||
                         (metric == "validValues" && count_thresholds(rule) == 0);  // as 3.0 wrote it
  return is_strict ? std::string_view(metric) : "";
}

void remember_rule(const Value& rule, std::string says, Facts& facts) {
  keyed::remember_entry(
      "quality", rule, std::move(says),
      {"type", "metric", "rule", "arguments", "validValues", "unit", "mustBe", "mustBeLessThan", "mustBeLessOrEqualTo"},
      facts);
}

void note_rule(const Value& rule, Facts& facts) {
  keyed::note_entry(rule["type"].is_text("text") ? Feature::NativeNote : Feature::NativeConstraint, "quality", rule,
                    facts);
}

void read_custom_property(const Value& entry, Facts& facts) {
  const Value* value = entry.find("value");
  for (const CustomProperty& known : kCustomProperties) {
    if (value == nullptr || !entry["property"].is_text(known.name) || has(facts, known.feature)) continue;
    if (known.kind != Value::Kind::Null && known.kind != value->kind()) continue;
    facts.emplace_back(known.feature, *value, entry.where);
    return keyed::remember_entry("customProperties", entry, statement(known.name, *value), {"property", "value"},
                                 facts);
  }
  if (value != nullptr && entry["property"].is_text(kSqlDialect))
    return keyed::remember_entry("customProperties", entry, statement(kSqlDialect), {"property", "value"}, facts);
  keyed::note_entry(Feature::NativeNote, "customProperties", entry, facts);
}

class RulesReader {
 public:
  RulesReader(const Shape& shape, const TypeKeys& type, Facts& facts) : shape_(shape), type_(type), facts_(facts) {}

  Rules read(keyed::Reader& keys) {
    read_enum(keys);
    for (const Value& rule : keys.take_entries("quality")) {
      if (std::string says = understand(rule); says.empty()) {
        note_rule(rule, facts_);
      } else {
        remember_rule(rule, std::move(says), facts_);
      }
    }
    for (const Value& entry : keys.take_entries("customProperties")) read_custom(entry);
    close_to(keys.peek(kOptions)["enum"]);
    return std::move(rules_);
  }

 private:
  bool are_terms(const std::vector<Value>& values) const {
    return shape_.is(Primitive::String) && std::ranges::all_of(values, [&](const Value& value) {
             return value.is_string() || value.is_null() || (!type_.states_nothing() && keyed::as_text(value));
           });
  }

  // Takes the values as the closed set, and returns the statement of that; nothing if there is a set already.
  std::string close_to(const Value& values) {
    const auto is_null = [](const Value& value) { return value.is_null(); };
    if (is_closed_ || std::ranges::all_of(values.items(), is_null)) return "";
    is_closed_ = true;
    if (!are_terms(values.items())) {
      rules_.constraints.emplace_back(Feature::AllowedValues, values, values.where);
      return statement("values", values);
    }
    Value names = Value::array();
    for (const Value& value : values.items()) {
      const std::optional<Value> name = keyed::as_text(value);
      if (!name || !positions_.try_emplace(name->text(), rules_.terms.size()).second) continue;
      Term& term = rules_.terms.emplace_back();
      term.name = name->text();
      term.where = value.where;
      names.push(*name);
    }
    return statement("values", names);
  }

  void read_enum(keyed::Reader& keys) {
    const auto value_of = [](const Value& entry) -> const Value& { return entry.is_object() ? entry["value"] : entry; };
    const std::vector<Value>& entries = keys.take_entries("enum");
    Value values = Value::array();
    values.where = keys.peek("enum").where;
    for (const Value& entry : entries) values.push(value_of(entry));
    close_to(values);
    for (const Value& entry : entries) {
      const std::optional<Value> name = keyed::as_text(value_of(entry));
      if (!name && (!rules_.terms.empty() || !is_closed_)) {
        keyed::note_entry(Feature::NativeNote, "enum", entry, facts_);
      } else if (entry.is_object() && rules_.terms.empty()) {
        keyed::remember_entry("enum", entry, statement("value", value_of(entry)), {"value"}, facts_);
      } else if (entry.is_object()) {
        describe_term(entry, rules_.terms[positions_.at(name->text())]);
        keyed::remember_entry("enum", entry, statement("value", *name), {"value", "label", "description"}, facts_);
      }
    }
  }

  static void describe_term(const Value& entry, Term& term) {
    keyed::Reader keys(entry, "An enum value");
    keys.take_text_as(Feature::Label, "label", term.facts);
    keys.take_text_as(Feature::Description, "description", term.facts);
  }

  // The statement of a quality rule that the model can hold; else nothing.
  std::string understand(const Value& rule) {
    const std::string_view metric = strict_metric(rule);
    const Value& arguments = rule["arguments"];
    if (metric == "validValues") return close_to(rule["validValues"]);
    if (metric == "invalidValues" && arguments.members().size() == 1) {
      const Value& pattern = arguments["pattern"];
      if (!pattern.is_string()) return close_to(arguments["validValues"]);
      const Fact* option = find(shape_.facts, Feature::Pattern);
      if (!shape_.is(Primitive::String) || (option != nullptr && option->value.is_text(pattern.text()))) return "";
      rules_.constraints.emplace_back(Feature::Pattern, pattern, pattern.where);
      return statement("pattern", pattern);
    }
    if (!arguments.members().empty()) return "";
    if (metric == "nullValues") {
      rules_.is_required = true;
      return statement("required");
    }
    if (!is_one_of(metric, {"duplicateValues", "duplicateCount"})) return "";
    rules_.is_unique = true;
    return statement("unique");
  }

  void read_custom(const Value& entry) {
    const std::string& name = entry["property"].text();
    std::string says = name == "enum" ? close_to(entry["value"]) : "";
    if (type_.precision > 0 && is_one_of(name, {"precision", "scale"})) says = statement("digits");
    if (says.empty()) return read_custom_property(entry, facts_);
    keyed::remember_entry("customProperties", entry, std::move(says), {"property", "value"}, facts_);
  }

  const Shape& shape_;
  const TypeKeys& type_;
  Facts& facts_;
  Rules rules_;
  bool is_closed_ = false;
  std::unordered_map<std::string, std::size_t> positions_;  // of the terms
};

}  // namespace

Rules read_property_rules(keyed::Reader& keys, const Shape& shape, const TypeKeys& type, Facts& facts) {
  return RulesReader(shape, type, facts).read(keys);
}

void read_object_rules(keyed::Reader& keys, Type& record) {
  std::unordered_set<std::string_view> declared;
  for (const Element& element : record.elements) declared.insert(element.name);
  for (const Value& rule : keys.take_entries("quality")) {
    const Value& names = rule["arguments"]["properties"];
    const bool is_key = strict_metric(rule) == "duplicateValues" && names.items().size() > 1 &&
                        std::ranges::all_of(names.items(), [&](const Value& name) {
                          return name.is_string() && declared.contains(name.text());
                        });
    if (is_key) {
      record.facts.emplace_back(Feature::UniqueKey, names, rule.where);
      remember_rule(rule, statement("unique", names), record.facts);
    } else {
      note_rule(rule, record.facts);
    }
  }
}

void read_custom_properties(keyed::Reader& keys, Facts& facts) {
  for (const Value& entry : keys.take_entries("customProperties")) read_custom_property(entry, facts);
}

void read_synonyms(keyed::Reader& keys, Facts& facts) {
  Value names;
  for (const Value& entry : keys.take_entries("synonyms")) {
    if (const Value& name = entry["synonym"]; name.is_string()) {
      names.push(name);
      keyed::remember_entry("synonyms", entry, statement("synonym", name), {"synonym"}, facts);
    } else {
      keyed::note_entry(Feature::NativeNote, "synonyms", entry, facts);
    }
  }
  if (names.is_array()) facts.emplace_back(Feature::Aliases, std::move(names), keys.peek("synonyms").where);
}

void read_definitions(keyed::Reader& keys, Facts& facts) {
  for (const Value& entry : keys.take_entries("authoritativeDefinitions")) {
    const Value& url = entry["url"];
    if (is_one_of(entry["type"].text(), {kOntology, "semantics"}) && semantic::is_absolute_iri(url.text())) {
      semantic::add_mapping(facts, url.text(), url.where, {});
      keyed::remember_entry("authoritativeDefinitions", entry, statement("mapping", url), {"url", "type"}, facts);
    } else {
      keyed::note_entry(Feature::NativeNote, "authoritativeDefinitions", entry, facts);
    }
  }
}

}  // namespace coremodels::odcs
