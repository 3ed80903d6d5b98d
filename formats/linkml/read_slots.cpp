// Induced slots as elements, and their ranges as shapes.
#include <fmt/core.h>

#include "core/model/facts/keys.hpp"
#include "core/model/naming.hpp"
#include "core/model/walk.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
#include "formats/linkml/builtins.hpp"
#include "formats/linkml/constraints.hpp"
#include "formats/linkml/layout.hpp"
#include "formats/linkml/metadata.hpp"
#include "formats/linkml/names.hpp"
#include "formats/linkml/reader.hpp"
#include "formats/linkml/values.hpp"

namespace coremodels::linkml {
namespace {

// The list of expressions that makes the value a union, if there is one.
const Member* peek_alternatives(const Keys& keys) {
  for (const char* key : {"any_of", "exactly_one_of"}) {
    const Member* member = keys.peek(key);
    if (member == nullptr || member->value.items().empty()) continue;
    const std::vector<Value>& branches = member->value.items();
    const bool lists_numbers = member->key == "any_of" && allowed_numbers(member->value);
    const auto is_expression = [](const Value& branch) { return branch.is_object(); };
    if (!lists_numbers && std::ranges::all_of(branches, is_expression)) return member;
  }
  return nullptr;
}

// How many lists an `array` nests; one where it leaves that open.
std::size_t dimensions_of(const Value& array) {
  constexpr std::int64_t kMost = 32;
  const auto stated = static_cast<std::int64_t>(array["dimensions"].items().size());
  return static_cast<std::size_t>(
      std::clamp<std::int64_t>(array["exact_number_dimensions"].integer().value_or(stated), 1, kMost));
}

void read_default(const Schema& schema, Keys& keys, Element& element) {
  const Member* member = keys.peek("ifabsent");
  if (std::optional<Value> value =
          member != nullptr ? default_of(schema, element.shape, member->value) : std::nullopt) {
    element.facts.emplace_back(Feature::Default, std::move(*value), keys.take("ifabsent")->where);
  }
}

void give_examples_their_type(const Schema& schema, Element& element) {
  for (Fact& fact : element.facts) {
    if (fact.feature != Feature::Examples) continue;
    const bool is_list = element.shape.is(Shape::Kind::List);
    for (Value& example : fact.value.edit_items()) {
      if (example.is_array()) continue;
      example = typed_value(schema, is_list ? element.shape.item() : element.shape, example).value_or(example);
      if (is_list) example = Value::array({example});
    }
  }
}

void note_slot_name(const InducedSlot& slot, Element& element) {
  if (element.name == slot.name) return;
  element.facts.emplace_back(Feature::Spelling, slot.name, slot.where, std::string(kSlotName));
  // Nothing is lost with a name that only stands in for one that LinkML does not allow.
  if (slot.name.starts_with(legal_name(element.name))) return;
  element.facts.emplace_back(Feature::NativeNote, slot.name, slot.where, "name").explanation =
      fmt::format("The slot '{}' goes by its alias, as it does in data.", slot.name);
}

}  // namespace

std::string element_name(const InducedSlot& slot) {
  const Value* alias = slot.definition.member != nullptr ? slot.definition.body().find("alias") : nullptr;
  return alias != nullptr && (alias->is_string() || alias->is_number()) ? alias->text() : std::string(slot.name);
}

void part_equal_names(Type& record) {
  const std::vector<std::string> names = NameScope().claim_all(requests_for(record.elements));
  for (std::size_t at = 0; at < names.size(); ++at) {
    Element& element = record.elements[at];
    if (element.name == names[at]) continue;
    element.facts.emplace_back(Feature::Spelling, slot_name_of(element), element.where, std::string(kSlotName));
    element.name = names[at];
  }
}

// Adds the element to the record, and returns the keys as that leaves them.
Keys Reader::read_element(const InducedSlot& slot, Type& record) {
  Keys keys = slot.keys;
  Element element;
  element.name = element_name(slot);
  element.where = slot.where;
  keys.take("alias");
  if (keys.is_set("required")) keys.mark_as_modelled(keys.peek("required"));
  element.required = keys.take_flag("required");
  if (keys.is_set("identifier")) keys.take("key");  // an identifier is a key everywhere
  element.required |= keys.take_flag("identifier") || keys.is_set("key");
  if (!keys.is_set("multivalued")) element.required |= read_single_cardinality(keys);

  Setting setting{record, element.name};
  element.shape = read_shape(keys, setting, slot.where);
  if (setting.referred) {
    const Value to = Value::strings({element_name(*classes_[*setting.referred].identifier)});
    record.facts.push_back(make_foreign_key(Value::strings({element.name}), *setting.referred, to, slot.where));
  }
  read_default(schema_, keys, element);
  note_slot_name(slot, element);
  if (slot.definition.member == nullptr) {
    Value name = slot.name;
    name.where = slot.where;
    element.shape.facts.push_back(unresolved(name, "slot", {&document_.slots}));
  }
  const File& file = slot.definition.file != nullptr ? *slot.definition.file : document_.main();
  append(element.facts, read_metadata(keys, document_, {"slot_uri", file.space + replace_all(slot.name, " ", "_")}));
  give_examples_their_type(schema_, element);

  if (const auto shared = slot.is_attribute ? std::nullopt : document_.slots.find(slot.name)) {
    slot_is_used_[*shared] = true;
    if (!record.imported && !file.is_imported && !slot_spellings_[*shared]) {
      slot_spellings_[*shared] = keys.spelling_of(slot.definition.body());
      element.facts.emplace_back(Feature::Spelling, slot.name, slot.where, std::string(kSharedSlot));
    }
  }
  record.elements.push_back(std::move(element));
  return keys;
}

Shape Reader::read_shape(Keys& keys, Setting& setting, Span where) {
  const DepthGuard guard(depth_, where);
  growth_.charge(1, where);
  setting.is_list |= keys.take_flag("inlined_as_list");
  setting.is_inlined |= keys.take_flag("inlined") || setting.is_list;
  const Member* array = keys.peek("array");
  const bool is_many = keys.take_flag("multivalued") || array != nullptr;
  Shape shape = read_item(keys, setting, where);
  if (!is_many) return shape;

  const bool may_be_keyed = schema_.record_of(shape) != nullptr && !setting.is_list && array == nullptr;
  if (std::optional<Shape> dictionary = may_be_keyed ? read_dictionary(shape.target, where) : std::nullopt) {
    append(dictionary->item().facts, std::move(shape.facts));
    shape = std::move(*dictionary);
  } else {
    for (std::size_t left = array != nullptr ? dimensions_of(array->value) : 1; left > 0; --left) {
      shape = Shape::list(std::move(shape), where);
    }
  }
  if (shape.is(Shape::Kind::List) && shape.item().is(Shape::Kind::List)) setting.referred.reset();
  read_cardinalities(keys, shape);
  return shape;
}

// One value of the slot.
Shape Reader::read_item(Keys& keys, Setting& setting, Span where) {
  const Member* range = keys.take("range");
  if (range != nullptr) setting.range = &range->value;
  const Member* texts = keys.peek(keys.peek("equals_string") != nullptr ? "equals_string" : "equals_string_in");
  Shape shape;
  if (const Member* alternatives = peek_alternatives(keys)) {
    shape = read_alternatives(*keys.take(alternatives->key), setting);
  } else if (texts != nullptr && !listed(texts->value).empty() && !texts->value.is_object()) {
    shape = read_fixed_texts(*keys.take(texts->key), setting);
  } else {
    shape = read_range(setting.range != nullptr ? *setting.range : default_range_, setting);
    if (setting.range == nullptr) walk(shape, [&](Node& node) { node.where = where; });
    const bool is_named = shape.is(Shape::Kind::Reference) && !schema_.types[shape.target].anonymous;
    const bool may_become_map = schema_.record_of(shape) != nullptr && !setting.is_list;
    const bool is_builtin = range != nullptr && builtin_shape(range->value.text(), where).has_value();
    if ((is_named && !may_become_map && !setting.referred) || (is_builtin && shape.is(Shape::Kind::Scalar))) {
      keys.mark_as_modelled(range);
    }
  }
  read_value_constraints(keys, document_, shape);
  for (const Fact& fact : shape.facts) growth_.charge(weight_of(fact.value), where);
  return shape;
}

Shape Reader::read_alternatives(const Member& alternatives, const Setting& setting) {
  std::vector<Shape> branches;
  for (const Value& expression : alternatives.value.items()) {
    Keys keys(expression);
    Setting inner = setting;
    inner.is_list &= keys.peek("inlined") == nullptr;
    Shape& branch = branches.emplace_back(read_shape(keys, inner, expression.where));
    append(branch.facts, read_metadata(keys, document_));
    if (!inner.referred) continue;
    const std::string& name = schema_.types[*inner.referred].name;
    Fact& link = branch.facts.emplace_back(Feature::NativeConstraint, name, expression.where, "range");
    link.explanation = fmt::format("That this alternative is the identifier of a {} is not enforced.", name);
  }
  if (branches.size() == 1 && !branches.front().is_container()) return std::move(branches.front());
  Shape shape = Shape::any_of(std::move(branches), alternatives.where);
  if (alternatives.key == "exactly_one_of") shape.facts.emplace_back(Feature::Exclusive, Value(), alternatives.where);
  return shape;
}

Shape Reader::read_range(const Value& name, Setting& setting) {
  const std::optional<TypeId> id = document_.classes.find(name.text());
  if (!id) {
    if (const auto at = document_.enums.find(name.text())) return Shape::reference(first_enum_ + *at, name.where);
    if (std::optional<Shape> type = named_type(name)) return std::move(*type);
    Shape unknown = Shape::any(name.where);
    unknown.facts.push_back(unresolved(name, "range", {&document_.classes, &document_.enums, &document_.types}));
    return unknown;
  }
  if (is_any_class(*id)) return Shape::any(name.where);
  is_range_[*id] = true;
  const InducedSlot* identifier = classes_[*id].identifier;
  if (identifier == nullptr || setting.is_inlined) return Shape::reference(*id, name.where);
  setting.referred = id;
  Shape shape = shape_of_slot(*identifier);
  // The identifier's own slot enforces the rest.
  std::erase_if(shape.facts, [](const Fact& fact) {
    return fact.feature != Feature::Format && fact.feature != Feature::MinLength && fact.feature != Feature::MaxLength;
  });
  walk(shape, [&](Node& node) { node.where = name.where; });
  return shape;
}

Shape Reader::read_fixed_texts(const Member& texts, const Setting& setting) {
  Type taxonomy;
  taxonomy.kind = Type::Kind::Taxonomy;
  taxonomy.name = nested_type_name(setting.owner.name, setting.name);
  taxonomy.path = fmt::format("{}.{}", setting.owner.path, setting.name);
  taxonomy.where = texts.where;
  taxonomy.anonymous = true;
  std::unordered_set<std::string> seen;
  for (const Value* text : listed(texts.value)) {
    std::string name = !text->is_boolean() ? text->text() : text->is_true() ? "true" : "false";
    if (seen.insert(name).second) taxonomy.terms.push_back({{.where = text->where}, std::move(name), {}});
  }
  growth_.charge(taxonomy.terms.size(), texts.where);
  Shape shape = Shape::reference(schema_.add(std::move(taxonomy)), texts.where);
  shape.defines_target = true;
  return shape;
}

// Many inlined objects that have a key are a map by that key.
std::optional<Shape> Reader::read_dictionary(TypeId id, Span where) {
  const InducedClass& induced = classes_[id];
  const InducedSlot* key = induced.identifier != nullptr ? induced.identifier : induced.key;
  if (key == nullptr) return std::nullopt;
  const InducedSlot* other = induced.slots.size() == 2 ? induced.slots[induced.slots[0] == key ? 1 : 0] : nullptr;
  if (is_entry_class(id) && other != nullptr) {
    Shape map = Shape::map(shape_of_slot(*other), where);
    if (Shape keys = shape_of_slot(*key); keys.is(Shape::Kind::Scalar)) map.members.front() = std::move(keys);
    return map;
  }
  Shape value = Shape::reference(keyless_variant(id, *key), where);
  // An object with one slot beside its key may be written as that slot's value.
  if (other != nullptr && schema_.resolved(shape_of_slot(*other)).is(Shape::Kind::Scalar)) {
    value = Shape::any_of({std::move(value), shape_of_slot(*other)}, where);
  }
  Shape map = Shape::map(std::move(value), where);
  map.facts.emplace_back(Feature::Spelling, std::vector{Shape::reference(id, where)}, where, std::string(kDictionary));
  return map;
}

// The shape of another class's slot, which may lead back to the one in hand.
Shape Reader::shape_of_slot(const InducedSlot& slot) {
  const auto [entry, is_new] = slot_shapes_.try_emplace(&slot, Shape::any(slot.where));
  Shape& shape = entry->second;
  if (is_new) {
    Keys keys = slot.keys;
    Setting setting{schema_.types[slot.owner], slot.name};
    shape = read_shape(keys, setting, slot.where);
    walk(shape, [](Shape& inner) { inner.defines_target = false; });
  }
  growth_.charge(count_nodes(shape), slot.where);
  return shape;
}

// The class as the value of a map, where it need not repeat its key.
TypeId Reader::keyless_variant(TypeId id, const InducedSlot& key) {
  if (const auto known = keyless_variants_.find(id); known != keyless_variants_.end()) return known->second;
  const Type& record = schema_.types[id];
  Type variant;
  variant.name = nested_type_name(record.name, "entry");
  variant.path = record.path;
  variant.where = record.where;
  variant.anonymous = true;
  variant.facts.emplace_back(Feature::Extends, std::vector{Shape::reference(id, record.where)}, record.where);
  Element& element = variant.elements.emplace_back();
  element.name = element_name(key);
  element.where = key.where;
  element.shape = shape_of_slot(key);
  return keyless_variants_[id] = schema_.add(std::move(variant));
}

}  // namespace coremodels::linkml
