#include "formats/jsonschema/outline.hpp"

#include <algorithm>
#include <set>

#include "core/text/collections.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"

namespace coremodels::jsonschema {

std::string definition_named_by(const Value& reference) {
  constexpr std::string_view kHome = "#/$defs/";
  if (!reference.text().starts_with(kHome)) return "";
  return replace_all(replace_all(percent_decoded(reference.text().substr(kHome.size())), "~1", "/"), "~0", "~");
}

Outline::Outline(const Value& definitions, std::vector<const Value*> schemas)
    : definitions_(&definitions), stated_(std::move(schemas)) {
  std::erase_if(stated_, [](const Value* schema) { return schema == nullptr || !schema->is_object(); });
  for (const Value* schema : stated_) add(*schema);
  // NOLINTNEXTLINE(modernize-loop-convert): it grows
  for (std::size_t at = 0; at < all_.size(); ++at) {
    const Value& schema = *all_[at];
    if (const Value* target = target_of(schema)) add(*target);
    for (const char* name : {"allOf", "anyOf", "oneOf"}) {
      for (const Value& part : schema[name].items()) add(part);
    }
    for (const char* name : {"then", "else"}) add(schema[name]);
  }
}

void Outline::add(const Value& schema) {
  if (schema.is_object() && std::find(all_.begin(), all_.end(), &schema) == all_.end()) all_.push_back(&schema);
}

const Value* Outline::target_of(const Value& schema) const {
  return schema["$ref"].is_string() ? definitions_->find(definition_named_by(schema["$ref"])) : nullptr;
}

Outline Outline::member(std::string_view key) const {
  const bool is_declared = declares(key);
  return {*definitions_, collect(all_, [&](const Value* schema) {
            return is_declared ? (*schema)["properties"].find(key) : schema->find("additionalProperties");
          })};
}

Outline Outline::every_member() const {
  std::vector<const Value*> schemas;
  for (const Value* schema : all_) {
    for (const Member& property : (*schema)["properties"].members()) schemas.push_back(&property.value);
    schemas.push_back(schema->find("additionalProperties"));
  }
  return {*definitions_, std::move(schemas)};
}

Outline Outline::item() const {
  return {*definitions_, collect(all_, [](const Value* schema) { return schema->find("items"); })};
}

Outline Outline::with(const Outline& other) const {
  std::vector<const Value*> schemas = stated_;
  schemas.insert(schemas.end(), other.stated_.begin(), other.stated_.end());
  return {*definitions_, std::move(schemas)};
}

bool Outline::has_type(std::string_view name) const {
  const auto is_it = [&](const Value& type) { return type.is_text(name); };
  return std::ranges::any_of(all_, [&](const Value* schema) {
    return is_it((*schema)["type"]) || std::ranges::any_of((*schema)["type"].items(), is_it);
  });
}

std::vector<std::string> Outline::keys() const {
  std::vector<std::string> keys;
  std::set<std::string_view> seen;
  for (const Value* schema : all_) {
    for (const Member& property : (*schema)["properties"].members()) {
      if (seen.insert(property.key).second) keys.push_back(property.key);
    }
  }
  return keys;
}

bool Outline::declares(std::string_view key) const {
  return std::ranges::any_of(all_, [&](const Value* schema) { return (*schema)["properties"].find(key) != nullptr; });
}

bool Outline::needs(std::string_view key) const {
  return std::ranges::any_of(all_, [&](const Value* schema) {
    return std::ranges::any_of((*schema)["required"].items(), [&](const Value& name) { return name.is_text(key); });
  });
}

bool Outline::expects_any_key() const {
  const Value& others = keyword("additionalProperties");
  if (others.is_true() || others.is_object() || !keyword("patternProperties").is_null()) return true;
  return keyword("properties").members().empty() && (has_type("object") || keyword("type").is_null());
}

const Value& Outline::keyword(std::string_view name) const {
  static const Value absent;
  for (const Value* schema : all_) {
    if (const Value* found = schema->find(name)) return *found;
  }
  return absent;
}

Value Outline::schema() const {
  if (stated_.empty()) return Value::object();
  const auto is_as_first = [&](const Value* one) { return canonical_json(*one) == canonical_json(*stated_.front()); };
  if (!std::all_of(stated_.begin() + 1, stated_.end(), is_as_first))
    return Value::object({{"anyOf", Value::array(collect(stated_, [](const Value* one) { return *one; }))}});
  const Value* schema = stated_.front();
  for (std::size_t step = 0; step < all_.size() && schema->members().size() == 1; ++step) {
    if (const Value* target = target_of(*schema)) schema = target;
  }
  return schema->is_object() ? *schema : Value::object();
}

}  // namespace coremodels::jsonschema
