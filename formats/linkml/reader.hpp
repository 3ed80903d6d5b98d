#pragma once

#include <optional>
#include <unordered_map>

#include "core/text/limits.hpp"
#include "formats/linkml/document.hpp"
#include "formats/linkml/induce.hpp"
#include "formats/linkml/keys.hpp"

namespace coremodels::linkml {

// Turns a document into the model. The types are its classes, then its enums, then its types, so the id of a class is
// its place in that section.
class Reader {
 public:
  explicit Reader(const Document& document);
  Schema read(const Source& source);

 private:
  // What a slot expression takes over from the one around it, and what it finds out for its element.
  struct Setting {
    const Type& owner;
    std::string_view name;
    const Value* range = nullptr;
    bool is_inlined = false;
    bool is_list = false;
    std::optional<TypeId> referred{};  // the class whose identifier the value is
  };
  // The permissible values of an enum; none where they cannot be known offline.
  using Values = std::optional<std::vector<const Member*>>;

  // decode.cpp
  void declare(const Section& section, Type::Kind kind);
  void read_header(const Source& source);
  Value spell_section(std::string_view key, const Section& section, TypeId first) const;
  void read_unused_slots();
  void draw_in_imports();
  Fact unresolved(const Value& name, std::string_view noun, const std::vector<const Section*>& sections);

  // read_classes.cpp
  bool is_any_class(TypeId id) const;
  bool is_entry_class(TypeId id) const;
  void read_class(TypeId id);
  void read_parents(TypeId id);
  void read_elements(TypeId id, Value& spelling);
  void read_primary_key(TypeId id);
  void read_unique_keys(TypeId id, Keys& keys);
  void read_choices(Type& record, Keys& keys);
  void note_idle_usages(TypeId id);

  // read_slots.cpp
  Keys read_element(const InducedSlot& slot, Type& record);
  Shape read_shape(Keys& keys, Setting& setting, Span where);
  Shape read_item(Keys& keys, Setting& setting, Span where);
  Shape read_alternatives(const Member& alternatives, const Setting& setting);
  Shape read_range(const Value& name, Setting& setting);
  Shape read_fixed_texts(const Member& texts, const Setting& setting);
  std::optional<Shape> read_dictionary(TypeId id, Span where);
  Shape shape_of_slot(const InducedSlot& slot);
  TypeId keyless_variant(TypeId id, const InducedSlot& key);

  // read_types.cpp
  void read_enum(std::size_t at);
  const Values& values_of_enum(std::size_t at);
  Values values_of(const Value& expression);
  void read_type(std::size_t at);
  Shape read_base_type(std::size_t at, Keys& keys);
  std::optional<Shape> named_type(const Value& name) const;
  void refuse_circular_types() const;

  const Document& document_;
  Inducer classes_;
  Schema schema_;
  TypeId first_enum_;
  TypeId first_type_;
  Value default_range_;
  std::vector<std::optional<Value>> slot_spellings_;
  std::vector<bool> slot_is_used_;
  std::vector<bool> is_range_;
  std::unordered_set<std::string_view> parent_types_;
  std::unordered_map<std::size_t, Values> enum_values_;
  std::unordered_map<const InducedSlot*, Shape> slot_shapes_;
  std::unordered_map<TypeId, TypeId> keyless_variants_;
  std::size_t suggestions_ = 0;
  GrowthBudget growth_;
  int depth_ = 0;
};

// The name that the slot's value has in data.
std::string element_name(const InducedSlot& slot);
// Two slots may have one alias.
void part_equal_names(Type& record);

}  // namespace coremodels::linkml
