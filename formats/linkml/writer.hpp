#pragma once

#include <map>
#include <unordered_map>

#include "core/transform/context.hpp"
#include "core/transform/tally.hpp"
#include "formats/linkml/iris.hpp"
#include "formats/linkml/names.hpp"
#include "formats/linkml/parents.hpp"

namespace coremodels::linkml {

// Writes each part of the model as the LinkML keys that say all of it.
class Writer {
 public:
  // With `for_layout`, the source's layout picks from the keys, so names and native facts stay as they are.
  Writer(const Schema& schema, Style style, Tally& tally, bool for_layout);

  // encode.cpp
  Value write_schema();
  Value write_header();
  Value write_enum_head(TypeId id);
  Value write_term(const Term& term);
  Value write_type(TypeId id);

  // write_classes.cpp
  Value write_class_head(TypeId id);

  // write_slots.cpp
  Value write_slot(TypeId record, const Element& element);

 private:
  // Where a shape stands.
  struct Place {
    std::string name;  // for a class that has to be made
    bool is_item = false;
  };

  // encode.cpp
  Value write_enum(TypeId id);

  // write_metadata.cpp
  void write_metadata(const Facts& facts, std::string_view iri_key, Value& body);
  void write_mappings(const Facts& facts, std::string_view iri_key, Value& body);
  void write_native(const Facts& facts, Value& body);

  // write_classes.cpp
  Value write_class(TypeId id);
  void write_parents(TypeId id, Value& body);
  void write_attributes(TypeId id, Value& body);
  void write_keys(TypeId id, Value& body);
  void write_choices(TypeId id, Value& body);

  // write_slots.cpp
  void write_default(const Element& element, Value& body);
  bool write_reference(TypeId record, const Element& element, Value& body);
  const Fact* foreign_key(TypeId record, const Element& element);
  void write_shape(const Shape& shape, const Place& place, Value& body);
  void write_value(const Shape& shape, const Place& place, Value& body);
  void write_union(const Shape& shape, const Place& place, Value& body);
  void write_map(const Shape& shape, const Place& place, Value& body);
  std::string scalar_type(const Shape& shape);
  std::string any_class();

  const Schema& schema_;
  Style style_;
  Tally& tally_;
  bool is_native_;
  bool for_layout_;
  std::string name_;
  Names names_;
  Iris iris_;
  Inheritance inheritance_;
  std::unordered_map<TypeId, std::unordered_map<std::string_view, const Fact*>> foreign_keys_;
  // The definitions of our own, by the name that each would like.
  std::map<std::string, std::string> helper_names_;
  std::vector<Member> helper_classes_;
  std::vector<Member> helper_types_;
  int depth_ = 0;
};

// write_constraints.cpp: the facts of a shape that LinkML has keys for.
void write_value_constraints(const Schema& schema, const Shape& shape, Tally& tally, Value& body);
void write_cardinalities(const Shape& container, Tally& tally, Value& body);
// For a whole slot: an alternative has no key for it.
void write_uniqueness(const Shape& list, Tally& tally, Value& body);

// layout.cpp
Value write_in_layout(const Schema& schema, Tally& tally);

}  // namespace coremodels::linkml
