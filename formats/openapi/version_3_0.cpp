#include "formats/openapi/version_3_0.hpp"

#include <algorithm>

#include "core/model/walk.hpp"
#include "core/text/strings.hpp"

namespace coremodels::openapi {
namespace {

bool is_beyond(const Fact& fact) {
  using enum Feature;
  switch (fact.feature) {
    case Condition: return fact.key != "not";
    case Examples: return fact.value.items().size() != 1;
    case NativeNote:
      return !fact.key.starts_with("x-") &&
             !is_one_of(fact.key, {"readOnly", "writeOnly", "discriminator", "xml", "externalDocs"});
    case Spelling: return fact.key.empty();
    case Comment:
    case Tuple:
    case PatternContent:
    case Consequence:
    case Unevaluated:
    case NativeConstraint: return true;
    default: return false;
  }
}

void rename(Value& schema, const char* from, const char* to, Value value) {
  schema.erase(from);
  if (schema.find(to) == nullptr) schema.add(to, std::move(value));
}

bool is_null_schema(const Value& schema) { return schema["type"].is_text("null"); }

void move_null_out(Value& schema, const char* keyword) {
  Value* branches = schema.find(keyword);
  if (branches == nullptr || std::ranges::all_of(branches->items(), is_null_schema) ||
      std::erase_if(branches->edit_items(), is_null_schema) == 0)
    return;
  if (branches->items().size() == 1 && schema.find("allOf") == nullptr) rename(schema, keyword, "allOf", *branches);
  schema.slot("nullable") = true;
}

void respell_type(Value& schema) {
  std::vector<std::string> types =
      schema["type"].is_array() ? schema["type"].texts() : std::vector{schema["type"].text()};
  if (schema.find("type") == nullptr) return;
  if (std::erase(types, "null") > 0) schema.slot("nullable") = true;
  if (types.empty()) schema.slot("enum") = Value::array({Value()});
  if (types.size() <= 1) {
    schema.slot("type") = types.empty() ? "object" : types.front();
    return;
  }
  const Value branches = Value::array(collect<Value>(types, [](const std::string& type) {
    return Value::object({{"type", type}});
  }));
  schema.erase("type");
  if (schema.find("anyOf") == nullptr) return schema.add("anyOf", branches);
  schema.slot("allOf").push(Value::object({{"anyOf", branches}}));
}

}  // namespace

void lower_to_3_0(Schema& schema) {
  const auto lower = [](auto& node) {
    if constexpr (requires { node.facts; }) {
      // What such a rule allowed must not fall under a stricter one for the rest.
      const bool has_own_rest = has(node.facts, Feature::PatternContent) || has(node.facts, Feature::Tuple);
      std::erase_if(node.facts, is_beyond);
      if constexpr (requires { node.members; }) {
        take(node.facts, Feature::Untyped);
        if (has_own_rest && node.is_container()) node.item() = Shape::any(node.where);
      } else if (has_own_rest) {
        take(node.facts, Feature::OpenContent);
        node.facts.emplace_back(Feature::OpenContent, std::vector{Shape::any(node.where)}, node.where);
      }
    }
  };
  for (Type& type : schema.types) walk(type, lower);
  for (Fact& fact : schema.facts) walk(fact, lower);
  prune(schema);
}

void respell_for_3_0(Value& schema) {
  if (schema.is_boolean()) schema = schema.is_true() ? Value::object() : Value::object({{"not", Value::object()}});
  for (const char* keyword : {"anyOf", "oneOf"}) move_null_out(schema, keyword);
  respell_type(schema);
  if (schema.find("const") != nullptr) rename(schema, "const", "enum", Value::array({schema["const"]}));
  if (!schema["examples"].items().empty()) rename(schema, "examples", "example", schema["examples"].items().front());
  if (schema["contentEncoding"].is_text("base64")) rename(schema, "contentEncoding", "format", "byte");
  if (schema["enum"].is_array() && schema["enum"].items().empty()) rename(schema, "enum", "not", Value::object());
  schema.erase("propertyNames");  // of a map with other keys than text, which has its record
  if (schema["type"].is_text("array") && schema.find("items") == nullptr) schema.add("items", Value::object());
  if (schema.find("$ref") != nullptr && schema.members().size() > 1) {
    schema.slot("allOf").push(Value::object({{"$ref", schema["$ref"]}}));
    schema.erase("$ref");
  }
  for (Member& member : schema.edit_members()) {
    if (is_one_of(member.key, {"items", "not"}) || (member.key == "additionalProperties" && member.value.is_object())) {
      respell_for_3_0(member.value);
    } else if (is_one_of(member.key, {"allOf", "anyOf", "oneOf"})) {
      for (Value& part : member.value.edit_items()) respell_for_3_0(part);
    } else if (member.key == "properties") {
      for (Member& property : member.value.edit_members()) respell_for_3_0(property.value);
    }
  }
}

}  // namespace coremodels::openapi
