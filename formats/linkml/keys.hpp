#pragma once

#include <initializer_list>
#include <unordered_set>

#include "core/model/schema.hpp"

namespace coremodels::linkml {

// The keys in force for one definition. Each is taken once; what is left becomes native facts.
class Keys {
 public:
  Keys() = default;
  explicit Keys(const Value& body);
  explicit Keys(std::vector<const Member*> members) : unread_(std::move(members)) {}

  const Member* peek(std::string_view key) const;
  bool is_set(std::string_view flag) const;
  const Member* take(std::string_view key);
  bool take_flag(std::string_view flag);
  void skip(std::initializer_list<std::string_view> keys);
  Facts take_rest();

  // The writer gives this key back from the model, so the spelling need not hold its value.
  void mark_as_modelled(const Member* member) { modelled_.insert(member); }
  // The keys of `body` in order: null for each that is modelled, and any other with its value.
  Value spelling_of(const Value& body) const;

 private:
  std::vector<const Member*> unread_;
  std::unordered_set<const Member*> modelled_;
};

// The inverse of `spelling_of`: the spelled keys, those that are null filled in from `written`.
Value respell(const Value& spelling, Value written);

Fact native_fact(const Member& member);
// The keys whose values are rules that can name other definitions.
bool is_expression(std::string_view key);
// The keys that hold a slot's own values to something.
bool limits_value(std::string_view key);
// The keys that make an enum's values unknown offline.
bool opens_enum(std::string_view key);

}  // namespace coremodels::linkml
