#include "formats/linkml/layout.hpp"

#include <unordered_map>

#include "core/model/walk.hpp"
#include "core/text/digest.hpp"
#include "formats/linkml/keys.hpp"
#include "formats/linkml/linkml.hpp"
#include "formats/linkml/writer.hpp"

namespace coremodels::linkml {
namespace {

// Puts the keys that the writer makes of the model where the source had them.
class LayoutWriter {
 public:
  explicit LayoutWriter(const Schema& schema)
      : schema_(schema), scratch_(0, ""), writer_(schema, Style::Exact, scratch_, true) {
    for (TypeId id = 0; id < schema.types.size(); ++id) {
      const Type& type = schema.types[id];
      if (!type.anonymous) types_[type.name].push_back(id);
      for (const Element& element : type.elements) {
        const Fact* shared = find(element.facts, Feature::Spelling, kSharedSlot);
        if (shared != nullptr) shared_slots_.try_emplace(shared->value.text(), id, &element);
      }
    }
  }

  Value write() {
    Value document = respell(find(schema_.facts, Feature::Spelling, kBody)->value, writer_.write_header());
    for (Member& section : document.edit_members()) {
      if (section.key == "slots") {
        for (Member& slot : section.value.edit_members()) write_shared_slot(slot);
      } else if (section.key == "classes" || section.key == "enums" || section.key == "types") {
        for (Member& definition : section.value.edit_members()) write_definition(section.key, definition);
      }
    }
    return document;
  }

 private:
  void write_shared_slot(Member& slot) {
    const auto found = shared_slots_.find(slot.key);
    if (found == shared_slots_.end()) return;
    slot.value = respell(slot.value, writer_.write_slot(found->second.first, *found->second.second));
  }

  void write_definition(const std::string& section, Member& definition) {
    for (const TypeId id : types_[definition.key]) {
      const Fact* spelling = find(schema_.types[id].facts, Feature::Spelling, section);
      if (spelling == nullptr) continue;
      if (section == "classes") definition.value = write_class(id, spelling->value);
      if (section == "enums") definition.value = write_enum(id, spelling->value);
      if (section == "types") definition.value = respell(spelling->value, writer_.write_type(id));
    }
  }

  Value write_class(TypeId id, const Value& spelling) {
    Value body = respell(spelling, writer_.write_class_head(id));
    std::unordered_map<std::string_view, const Element*> elements;
    for (const Element& element : schema_.types[id].elements) elements.emplace(slot_name_of(element), &element);
    for (const char* key : {"attributes", "slot_usage"}) {
      if (body.find(key) == nullptr) continue;
      for (Member& layer : body.slot(key).edit_members()) {
        const auto found = elements.find(layer.key);
        if (found != elements.end()) layer.value = respell(layer.value, writer_.write_slot(id, *found->second));
      }
    }
    return body;
  }

  Value write_enum(TypeId id, const Value& spelling) {
    Value body = respell(spelling, writer_.write_enum_head(id));
    std::unordered_map<std::string_view, const Term*> terms;
    for (const Term& term : schema_.types[id].terms) terms.emplace(term.name, &term);
    if (body.find("permissible_values") == nullptr) return body;
    for (Member& value : body.slot("permissible_values").edit_members()) {
      const auto found = terms.find(value.key);
      if (found != terms.end()) value.value = respell(value.value, writer_.write_term(*found->second));
    }
    body.slot("permissible_values") = loadable(std::move(body.slot("permissible_values")));
    return body;
  }

  const Schema& schema_;
  Tally scratch_;  // the writer sees each part alone, and so would report what the layout carries
  Writer writer_;
  std::unordered_map<std::string_view, std::vector<TypeId>> types_;
  std::unordered_map<std::string_view, std::pair<TypeId, const Element*>> shared_slots_;
};

struct Describer {
  std::string& text;

  void add(std::string_view part, std::size_t number) const {
    text.append(part).append(1, '\0').append(std::to_string(number)).append(1, '\0');
  }
  void operator()(const Type& type) const { add(type.name, type.elements.size()); }
  void operator()(const Element& element) const { add(element.name, element.required ? 1 : 0); }
  void operator()(const Term& term) const { add(term.name, 0); }
  void operator()(const Fact& fact) const {
    if (fact.role() != Role::Form) add(fact.value.text(), static_cast<std::size_t>(fact.feature));
  }
  void operator()(const Shape& shape) const {
    add(shape.is(Shape::Kind::Scalar) ? describe(shape.scalar) : "", shape.target);
    add(shape.nullable ? "or null" : "", static_cast<std::size_t>(shape.kind));
  }
};

}  // namespace

std::string_view slot_name_of(const Element& element) {
  const Fact* spelled = find(element.facts, Feature::Spelling, kSlotName);
  return spelled != nullptr ? spelled->value.text() : element.name;
}

std::string fingerprint(const Schema& schema) {
  std::string text;
  walk(schema, Describer{text});
  return digest32(text);
}

bool keeps_layout(const Schema& schema) {
  const Fact* read = schema.format == kName ? find(schema.facts, Feature::Spelling, kFingerprint) : nullptr;
  return read != nullptr && !schema.is_excerpt && read->value.is_text(fingerprint(schema));
}

Value write_in_layout(const Schema& schema, Tally& tally) {
  for (const Type& type : schema.types) tally.keep_all(type);
  for (const Fact& fact : schema.facts) {
    if (fact.feature != Feature::Unread) tally.keep_all(fact);
  }
  return LayoutWriter(schema).write();
}

}  // namespace coremodels::linkml
