#include "core/transform/plan/mentions.hpp"

#include <algorithm>

#include "core/model/facts/keys.hpp"
#include "core/model/walk.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

bool lists_fields(Feature feature) {
  return feature == Feature::PrimaryKey || feature == Feature::UniqueKey || feature == Feature::RequiredNames;
}

bool renames(Value& names, const RenamedElements& renamed) {
  for (Value& name : names.edit_items()) {
    const auto entry = renamed.find(name.text());
    if (entry == renamed.end()) continue;
    if (!entry->second) return false;
    name = *entry->second;
  }
  return true;
}

// As a whole word and in any letter case, as SQL would have it.
bool has_word(std::string_view text, std::string_view word) {
  const std::string haystack = lower_case(text);
  const std::string needle = lower_case(word);
  for (std::size_t at = haystack.find(needle); at < haystack.size(); at = haystack.find(needle, at + 1)) {
    const bool starts_word = at == 0 || !is_word_character(haystack[at - 1]);
    if (starts_word && !is_word_character(haystack[at + needle.size()])) return true;
  }
  return false;
}

bool says(const Value& value, std::string_view name) {
  return (value.is_string() && has_word(value.text(), name)) ||
         std::ranges::any_of(value.items(), [&](const Value& item) { return says(item, name); }) ||
         std::ranges::any_of(value.members(), [&](const Member& member) { return says(member.value, name); });
}

bool has_key(const Value& value, std::string_view name) {
  const auto in_item = [&](const Value& item) { return has_key(item, name); };
  const auto in_member = [&](const Member& member) { return member.key == name || has_key(member.value, name); };
  return std::ranges::any_of(value.items(), in_item) || std::ranges::any_of(value.members(), in_member);
}

bool is_native(const Fact& fact) { return fact.is_native() || fact.feature == Feature::Reserved; }

// Whether a rule made of shapes speaks of a member of this name.
bool tests(const Schema& schema, const Fact& rule, const std::string& name) {
  if (!rule.is_constraint() || rule.feature == Feature::Extends || rule.feature == Feature::ForeignKey ||
      describe(rule.feature).domain != Domain::All) {
    return false;
  }
  bool is_tested = !rule.shapes.empty() && rule.value.is_text(name);
  walk(rule,
       [&](const Fact& inner) { is_tested |= inner.feature == Feature::RequiredNames && says(inner.value, name); });
  walk(rule, [&](const Shape& shape) {
    const Type* part = schema.record_of(shape);
    if (part == nullptr || !part->anonymous) return;
    is_tested |= std::ranges::any_of(part->elements, [&](const Element& field) { return field.name == name; });
  });
  return is_tested;
}

class MentionUpdater {
 public:
  MentionUpdater(Schema& schema, const std::map<TypeId, RenamedElements>& renamed)
      : schema_(schema), renamed_(renamed) {}

  Facts run() {
    sweep(schema_.facts, std::nullopt);
    for (TypeId id = 0; id < schema_.types.size(); ++id) {
      Type& type = schema_.types[id];
      if (const auto own = renamed_.find(id); own != renamed_.end()) follow_in_keys(type.facts, own->second);
      std::erase_if(type.facts, [&](Fact& fact) { return !follows_reference(fact); });
      sweep(type.facts, id);
      for (Element& element : type.elements) sweep(element.facts, id);
      walk(type, [&](Shape& shape) { sweep(shape.facts, id); });
    }
    return std::move(stale_);
  }

 private:
  bool follows_reference(Fact& fact) const {
    const auto theirs = fact.feature == Feature::ForeignKey ? renamed_.find(ForeignKey(fact).target()) : renamed_.end();
    return theirs == renamed_.end() || renames(ForeignKey(fact).edit_to(), theirs->second);
  }

  void sweep(Facts& facts, std::optional<TypeId> home) {
    append(stale_, take_if(facts, [&](const Fact& fact) { return is_stale(fact, home); }));
  }

  bool is_stale(const Fact& fact, std::optional<TypeId> home) const {
    const bool is_sample =
        fact.feature == Feature::Default || fact.feature == Feature::Examples || fact.feature == Feature::AllowedValues;
    if (!is_sample && !is_native(fact) && fact.shapes.empty()) return false;
    for (const auto& [id, renamed] : renamed_) {
      // Elsewhere, a word stands for the field only beside the name of its record.
      const bool is_about_record = id == home || (is_native(fact) && says(fact.value, schema_.types[id].name));
      for (const auto& [name, new_name] : renamed) {
        if (is_sample ? has_key(fact.value, name) : is_about_record && mentions(fact, name, new_name)) return true;
      }
    }
    return false;
  }

  bool mentions(const Fact& fact, const std::string& name, const std::optional<std::string>& new_name) const {
    if (fact.feature == Feature::Reserved) return new_name && says(fact.value, *new_name);
    if (!is_native(fact)) return tests(schema_, fact, name);
    return says(fact.value, name) || (fact.is_constraint() && has_key(fact.value, name));
  }

  Schema& schema_;
  const std::map<TypeId, RenamedElements>& renamed_;
  Facts stale_;
};

}  // namespace

void follow_in_keys(Facts& facts, const RenamedElements& renamed) {
  std::erase_if(facts, [&](Fact& fact) {
    if (fact.feature == Feature::ForeignKey) return !renames(ForeignKey(fact).edit_from(), renamed);
    return lists_fields(fact.feature) && !renames(fact.value, renamed);
  });
}

Facts follow_changes(Schema& schema, const std::map<TypeId, RenamedElements>& renamed) {
  return MentionUpdater(schema, renamed).run();
}

}  // namespace coremodels
