#include "formats/linkml/keys.hpp"

#include <unordered_map>
#include <utility>

#include "core/text/strings.hpp"
#include "formats/linkml/standardise.hpp"

namespace coremodels::linkml {
namespace {

bool bears_on_data(std::string_view key) {
  return opens_enum(key) || is_expression(key) || limits_value(key) ||
         is_one_of(key, {"equals_expression", "values_from", "value_presence", "extra_slots"});
}

bool says_nothing(const Member& member) {
  const Value& value = member.value;
  if (value.is_array() || value.is_object()) return value.items().empty() && value.members().empty();
  return value.is_null() || (value.is_boolean() && !value.is_true() && is_flag(member.key));
}

}  // namespace

Keys::Keys(const Value& body) {
  for (const Member& member : body.members()) {
    if (!member.value.is_null()) unread_.push_back(&member);
  }
}

const Member* Keys::peek(std::string_view key) const {
  const auto found = std::ranges::find_if(unread_, [&](const Member* m) { return m->key == key; });
  return found != unread_.end() ? *found : nullptr;
}

bool Keys::is_set(std::string_view flag) const {
  const Member* member = peek(flag);
  return member != nullptr && member->value.is_true();
}

const Member* Keys::take(std::string_view key) {
  const Member* member = peek(key);
  if (member != nullptr) std::erase(unread_, member);
  return member;
}

bool Keys::take_flag(std::string_view flag) {
  const Member* member = take(flag);
  return member != nullptr && member->value.is_true();
}

void Keys::skip(std::initializer_list<std::string_view> keys) {
  std::erase_if(unread_, [&](const Member* member) { return is_one_of(member->key, keys); });
}

Facts Keys::take_rest() {
  Facts facts;
  for (const Member* member : std::exchange(unread_, {})) {
    if (says_nothing(*member)) continue;
    facts.push_back(native_fact(*member));
    mark_as_modelled(member);
  }
  return facts;
}

Value Keys::spelling_of(const Value& body) const {
  Value spelling = body.is_object() ? Value::object() : Value();
  for (const Member& member : body.members()) {
    if (!member.value.is_null()) spelling.add(member.key, modelled_.contains(&member) ? Value() : member.value);
  }
  return spelling;
}

Value respell(const Value& spelling, Value written) {
  std::unordered_map<std::string_view, Value*> values;
  for (Member& member : written.edit_members()) values.try_emplace(member.key, &member.value);
  Value body = spelling.is_object() ? Value::object() : Value();
  for (const Member& spelled : spelling.members()) {
    if (!spelled.value.is_null()) {
      body.add(spelled.key, spelled.value);
    } else if (const auto found = values.find(spelled.key); found != values.end()) {
      body.add(spelled.key, std::move(*found->second));
    }
  }
  return body;
}

Fact native_fact(const Member& member) {
  return {bears_on_data(member.key) ? Feature::NativeConstraint : Feature::NativeNote, member.value, member.where,
          member.key};
}

bool is_expression(std::string_view key) {
  return is_one_of(key, {"rules", "slot_conditions", "any_of", "all_of", "none_of", "exactly_one_of", "union_of",
                         "disjoint_with", "has_member", "all_members", "range_expression", "enum_range", "bindings",
                         "array", "unique_keys", "inherits", "include", "minus"});
}

bool limits_value(std::string_view key) {
  return is_one_of(key, {"key", "designates_type", "pattern", "structured_pattern", "minimum_value", "maximum_value",
                         "minimum_cardinality", "maximum_cardinality", "exact_cardinality", "equals_string",
                         "equals_string_in", "equals_number", "array"});
}

bool opens_enum(std::string_view key) {
  return is_one_of(key, {"reachable_from", "matches", "concepts", "code_set", "pv_formula"});
}

}  // namespace coremodels::linkml
