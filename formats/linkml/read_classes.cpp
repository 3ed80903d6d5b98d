// Classes as records.
#include <fmt/core.h>

#include "core/model/naming.hpp"
#include "core/text/json.hpp"
#include "formats/linkml/builtins.hpp"
#include "formats/linkml/layout.hpp"
#include "formats/linkml/metadata.hpp"
#include "formats/linkml/reader.hpp"
#include "formats/linkml/values.hpp"

namespace coremodels::linkml {
namespace {

void read_marks(Keys& keys, Type& record) {
  for (const std::string_view flag : {"abstract", "mixin"}) {
    if (!keys.is_set(flag)) continue;
    record.facts.emplace_back(Feature::Abstract, true, keys.take(flag)->where, flag == "mixin" ? "mixin" : "");
  }
  const Member* extra = keys.peek("extra_slots");
  if (extra == nullptr || extra->value.members().size() != 1 || !extra->value["allowed"].is_boolean()) return;
  if (keys.take("extra_slots")->value["allowed"].is_true()) {
    record.facts.emplace_back(Feature::OpenContent, std::vector{Shape::any(extra->where)}, extra->where);
  }
}

struct SlotChoice {
  std::vector<std::string> slots;
  bool required = false;
};

std::optional<SlotChoice> choice_of(const Value& branches) {
  SlotChoice choice;
  for (const Value& branch : branches.items()) {
    const std::vector<Member>& conditions = branch["slot_conditions"].members();
    if (conditions.size() == 1 && conditions[0].value["required"].is_true()) choice.slots.push_back(conditions[0].key);
  }
  choice.required = choice.slots.size() == branches.items().size();
  const bool says_no_more = canonical_json(choice_branches(choice.slots, choice.required)) == canonical_json(branches);
  return says_no_more && !choice.slots.empty() ? std::optional(std::move(choice)) : std::nullopt;
}

}  // namespace

bool Reader::is_any_class(TypeId id) const {
  return document_.expand(document_.classes[id].body()["class_uri"].text()) == kAnyIri && classes_[id].slots.empty();
}

// A class that says nothing but what the keys and the values of a map are.
bool Reader::is_entry_class(TypeId id) const {
  const Value& body = document_.classes[id].body();
  const Value& attributes = body["attributes"];
  return body.members().size() == 1 && attributes.members().size() == 2 && attributes["key"]["key"].is_true() &&
         attributes["value"]["annotations"]["simple_dict_value"].is_true();
}

void Reader::read_class(TypeId id) {
  const Definition& definition = document_.classes[id];
  Type& record = schema_.types[id];
  Keys keys(definition.body());
  keys.skip({"is_a", "mixins", "apply_to", "slots"});
  if (is_any_class(id)) {
    keys.take("class_uri");
    if (!record.imported && !keys.take_rest().empty()) {
      schema_.facts.emplace_back(Feature::NativeNote, Value(), record.where, "classes").explanation =
          fmt::format("The class '{}' stands for any value, so what else it says has no place.", record.name);
    }
    return;
  }
  for (const char* layers : {"attributes", "slot_usage"}) keys.mark_as_modelled(keys.take(layers));
  if (keys.take_flag("tree_root") && !schema_.root && !record.imported) schema_.root = id;
  Value layers = Value::object();
  read_elements(id, layers);
  read_parents(id);
  read_primary_key(id);
  read_unique_keys(id, keys);
  read_choices(record, keys);
  read_marks(keys, record);
  note_idle_usages(id);
  append(record.facts,
         read_metadata(keys, document_, {"class_uri", definition.file->space + pascal_case(record.name)}));
  if (record.imported) return;
  Value spelling = keys.spelling_of(definition.body());
  for (Member& layer : layers.edit_members()) spelling.slot(layer.key) = std::move(layer.value);
  record.facts.emplace_back(Feature::Spelling, std::move(spelling), record.where, "classes");
}

// `spelling` gets the class's attributes and usages.
void Reader::read_elements(TypeId id, Value& spelling) {
  Type& record = schema_.types[id];
  std::unordered_map<std::string_view, Keys> read;
  for (const InducedSlot* slot : classes_[id].slots) {
    if (slot->owner == id) read.emplace(slot->name, read_element(*slot, record));
  }
  part_equal_names(record);
  if (record.imported) return;
  for (const char* key : {"attributes", "slot_usage"}) {
    const Value& layers = document_.classes[id].body()[key];
    if (layers.is_object()) spelling.add(key, Value::object());
    for (const Member& layer : layers.members()) {
      const auto found = read.find(layer.key);
      spelling.slot(key).add(layer.key, found != read.end() ? found->second.spelling_of(layer.value) : layer.value);
    }
  }
}

void Reader::read_parents(TypeId id) {
  const Value& body = document_.classes[id].body();
  Type& record = schema_.types[id];
  for (const Value* name : parent_names(body)) {
    if (!document_.classes.find(name->text()))
      record.facts.push_back(unresolved(*name, "parent", {&document_.classes}));
  }
  std::vector<Shape> parents;
  std::unordered_set<TypeId> seen;
  const auto add = [&](TypeId parent) {
    if (!is_any_class(parent) && seen.insert(parent).second) parents.push_back(Shape::reference(parent, record.where));
  };
  if (const auto main_parent = document_.classes.find(body["is_a"].text())) add(*main_parent);
  for (const TypeId parent : classes_.hierarchy().parents_of(id)) add(parent);
  const Value& stated = body[body["is_a"].is_null() ? "mixins" : "is_a"];
  if (parents.empty()) return;
  record.facts.emplace_back(Feature::Extends, std::move(parents), stated.is_null() ? record.where : stated.where);
}

void Reader::read_primary_key(TypeId id) {
  const InducedSlot* identifier = classes_[id].identifier;
  if (identifier == nullptr) return;
  for (const TypeId parent : classes_.hierarchy().parents_of(id)) {
    if (classes_[parent].identifier != nullptr && classes_[parent].identifier->name == identifier->name) return;
  }
  schema_.types[id].facts.emplace_back(Feature::PrimaryKey, Value::strings({element_name(*identifier)}),
                                       identifier->keys.peek("identifier")->where);
}

void Reader::read_unique_keys(TypeId id, Keys& keys) {
  const Member* listing = keys.take("unique_keys");
  if (listing == nullptr) return;
  Facts& facts = schema_.types[id].facts;
  for (const Member& key : listing->value.members()) {
    Keys details(key.value);
    details.skip({"unique_key_name", "unique_key_slots", "consider_nulls_inequal"});
    const std::vector<const Value*> slots = listed(key.value.is_object() ? key.value["unique_key_slots"] : key.value);
    std::vector<std::string> names;
    for (const Value* name : slots) {
      if (const InducedSlot* slot = classes_[id].find(name->text())) names.push_back(element_name(*slot));
    }
    const Member whole{listing->key, Value::object({key}), key.where};
    if (names.empty() || names.size() < slots.size()) {
      facts.push_back(native_fact(whole));
      continue;
    }
    const bool is_primary = key.key == kPrimaryKeyName && classes_[id].identifier == nullptr;
    facts.emplace_back(is_primary ? Feature::PrimaryKey : Feature::UniqueKey, Value::strings(names), key.where,
                       is_primary ? "" : key.key);
    if (details.take_rest().empty()) continue;
    facts.emplace_back(Feature::NativeNote, whole.value, key.where, whole.key).explanation =
        fmt::format("What the key '{}' says beside its slots is not carried.", key.key);
  }
}

// An `exactly_one_of` that only asks for one of the class's own slots, alone or several under `all_of`.
void Reader::read_choices(Type& record, Keys& keys) {
  const Member* rule = keys.peek("all_of") != nullptr ? keys.peek("all_of") : keys.peek("exactly_one_of");
  if (rule == nullptr) return;
  const Value alone = Value::object({*rule});
  std::unordered_map<std::string_view, Element*> free;
  for (Element& element : record.elements) {
    if (!element.required) free.emplace(slot_name_of(element), &element);
  }
  NameScope names;
  std::vector<Choice> choices;
  std::vector<std::pair<Element*, std::string>> members;
  for (const Value* expression : listed(rule->key == "all_of" ? rule->value : alone)) {
    Keys details(*expression);
    const std::optional<SlotChoice> slots = choice_of((*expression)["exactly_one_of"]);
    if (!slots) return;
    details.skip({"exactly_one_of", "title"});
    Choice& choice = choices.emplace_back();
    choice.where = rule->where;
    choice.invented = (*expression)["title"].text().empty();
    choice.name = names.claim(choice.invented ? "choice" : (*expression)["title"].text());
    choice.required = slots->required;
    choice.facts = read_metadata(details, document_);
    for (const std::string& slot : slots->slots) {
      const auto entry = free.extract(slot);
      if (entry.empty()) return;
      members.emplace_back(entry.mapped(), choice.name);
    }
  }
  for (auto& [element, choice] : members) element->choice = std::move(choice);
  record.choices = std::move(choices);
  keys.take(rule->key);
}

void Reader::note_idle_usages(TypeId id) {
  for (const Member& usage : document_.classes[id].body()["slot_usage"].members()) {
    if (classes_.is_applied(usage)) continue;
    schema_.types[id].facts.emplace_back(Feature::Ignored, Value(), usage.where, usage.key).explanation =
        fmt::format("The usage of '{}' has no effect: neither the class nor an heir has that slot.", usage.key);
  }
}

}  // namespace coremodels::linkml
