#include "formats/linkml/standardise.hpp"

#include <fmt/core.h>

#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::linkml {
namespace {

bool is_scalar(const Value& value) { return !value.is_null() && !value.is_array() && !value.is_object(); }

std::string text_of(const Value& scalar) { return scalar.is_boolean() ? compact_json(scalar) : scalar.text(); }

[[noreturn]] void refuse(const Member& member, std::string_view expected) {
  throw InputError(member.value.where, fmt::format("'{}' takes {}, not {}.", member.key, expected,
                                                   abbreviate(compact_json(member.value), 40)));
}

// An item of a list of definitions: a bare name, a body that holds its name, or a mapping of one name to its body.
Member entry_of(Value item, std::string_view name_key, const Member& collection) {
  const Span where = item.where;
  if (is_scalar(item)) return {text_of(item), {}, where};
  if (is_scalar(item[name_key])) {
    std::string name = text_of(item[name_key]);
    return {std::move(name), std::move(item), where};
  }
  if (item.members().size() == 1) return std::move(item.edit_members().front());
  throw InputError(where, fmt::format("Each item of '{}' needs a '{}'.", collection.key, name_key));
}

void make_mapping(Member& collection, std::string_view name_key) {
  if (is_scalar(collection.value)) refuse(collection, "a mapping of names to definitions");
  if (!collection.value.is_array()) return;
  Value mapping = Value::object();
  for (Value& item : collection.value.edit_items()) {
    mapping.edit_members().push_back(entry_of(std::move(item), name_key, collection));
  }
  keep_last_of_repeated_keys(mapping, nullptr);
  collection.value = std::move(mapping);
}

// The reference tool reads YAML 1.1, which has more words for true and false.
void make_boolean(Member& flag) {
  if (flag.value.is_null() || flag.value.is_boolean()) return;
  const std::string word = lower_case(flag.value.text());
  const bool is_set = is_one_of(word, {"true", "yes", "on", "1"});
  if (!is_set && !is_one_of(word, {"false", "no", "off", "0"})) refuse(flag, "true or false");
  const Span where = flag.value.where;
  flag.value = is_set;
  flag.value.where = where;
}

void standardise_body(Value& body, Facts& unread);

void standardise_collection(Member& collection, std::string_view name_key, Facts& unread) {
  make_mapping(collection, name_key);
  if (collection.value.is_null()) return;
  for (Member& definition : collection.value.edit_members()) {
    if (is_scalar(definition.value) && collection.key == "permissible_values") {
      definition.value = Value::object({{"description", text_of(definition.value), definition.value.where}});
    } else if (definition.value.is_string()) {  // the reference tool loads `age: integer` too, and as no range
      unread.emplace_back(Feature::Unread, definition.value, definition.value.where, definition.key).explanation =
          fmt::format("'{}' takes a mapping, so its text '{}' is passed over. Give it under a key such as 'range'.",
                      definition.key, abbreviate(definition.value.text(), 40));
      definition.value = {};
    }
    if (!definition.value.is_null() && !definition.value.is_object()) refuse(definition, "a mapping");
    standardise_body(definition.value, unread);
  }
}

void standardise_body(Value& body, Facts& unread) {
  if (body.is_array()) {
    for (Value& item : body.edit_items()) standardise_body(item, unread);
  }
  if (!body.is_object()) return;
  for (Member& member : body.edit_members()) {
    const std::string& key = member.key;
    if (is_flag(key)) {
      make_boolean(member);
    } else if (is_one_of(key, {"attributes", "slot_usage", "slot_conditions"})) {
      standardise_collection(member, "name", unread);
    } else if (key == "permissible_values") {
      standardise_collection(member, "text", unread);
    } else if (key == "unique_keys") {
      make_mapping(member, "unique_key_name");
    } else if (is_one_of(key,
                         {"any_of", "all_of", "none_of", "exactly_one_of", "include", "minus", "rules", "preconditions",
                          "postconditions", "elseconditions", "structured_pattern", "extra_slots"})) {
      standardise_body(member.value, unread);
    } else if (is_one_of(key, {"range", "typeof"}) && !member.value.is_null() && !is_scalar(member.value)) {
      refuse(member, "one name");
    }
  }
}

}  // namespace

bool is_flag(std::string_view key) {
  const bool is_logical = is_one_of(key, {"symmetric", "asymmetric", "reflexive", "irreflexive", "transitive"});
  return is_logical ||
         is_one_of(key, {"required", "recommended", "multivalued", "identifier", "key", "inlined", "inlined_as_list",
                         "abstract", "mixin", "tree_root", "designates_type", "list_elements_unique",
                         "list_elements_ordered", "inherited", "shared", "interpolated", "partial_match", "allowed"});
}

void standardise(Value& schema, Facts& unread) {
  for (Member& member : schema.edit_members()) {
    if (is_one_of(member.key, {"classes", "slots", "enums", "types"})) standardise_collection(member, "name", unread);
    if (member.key == "prefixes") make_mapping(member, "prefix_prefix");
    if (member.key == "settings") make_mapping(member, "setting_key");
  }
}

}  // namespace coremodels::linkml
