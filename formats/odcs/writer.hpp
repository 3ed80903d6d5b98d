#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/transform/context.hpp"
#include "core/transform/lowering/inlining.hpp"
#include "formats/common/keyed/writer.hpp"
#include "formats/odcs/types.hpp"

namespace coremodels::odcs {

// Writes a contract back with its own layout, or any other schema with its shared types written out in place.
class Writer {
 public:
  Writer(const Schema& schema, const EncodeOptions& options, Tally& tally);
  Value write_contract();

 private:
  // The keys of one record that its properties state, by the name of the element.
  struct PropertyKeys {
    std::unordered_map<std::string_view, std::size_t> ranks;
    std::unordered_set<std::string_view> unique;
    std::unordered_map<std::string_view, std::vector<const Fact*>> links;
    std::unordered_set<const Fact*> stated_on_object;
  };
  // A shape, and the type that is written in its place if it is a reference that is not cut.
  struct Site {
    const Shape& shape;
    const Type* target = nullptr;
    std::optional<TypeKeys> spelled{};
    std::string column_type{};  // as a script has it
  };

  // encode.cpp
  void name_objects();
  Value write_object(TypeId id);
  void fill_properties(const Type& record, const PropertyKeys& keys, keyed::Writer& out);
  Value write_property(const Type& record, const Element& element, const Fact* description, const PropertyKeys& keys);
  Value write_item(const Shape& shape, const char* name = nullptr);
  void fill_texts(const Facts& facts, const Fact* description, std::string_view name, keyed::Writer& out);
  bool fill_synonyms(const Fact& aliases, keyed::Writer& out);
  void fill_annotations(const Facts& facts, keyed::Writer& out, bool takes_synonyms = true);
  Value finish(keyed::Writer& out) const;

  // keys.cpp
  bool is_link(const Fact& fact) const;
  void give_ids();
  Value reference_to(TypeId object, const std::string& property) const;
  PropertyKeys take_property_keys(const Type& record);
  void fill_object_keys(TypeId id, PropertyKeys& keys, keyed::Writer& out);
  void fill_property_keys(const Type& record, const Element& element, const PropertyKeys& keys, keyed::Writer& out);

  // shapes.cpp
  Site enter(const Shape& shape);
  void fill_type(const Site& site, keyed::Writer& out);
  std::optional<TypeKeys> keys_of_column(const Site& site);
  TypeKeys type_keys_for(const Site& site);
  TypeKeys map_keys_for(const Shape& map);
  std::string take_logical_type(const Shape& shape);
  std::string take_physical_name(const Shape& shape);
  void fill_options(const Site& site, const TypeKeys& type, keyed::Writer& out);
  void fill_values(const Site& site, keyed::Writer& out);
  void fill_nested(const Site& site, keyed::Writer& out);
  bool is_list_of_entries(const Shape& map) const;
  Value write_map_key(const Shape& key);

  const Schema& schema_;
  Tally& tally_;
  bool is_native_;
  const sql::Dialect* dialect_ = &sql::kStandard;  // of the script that it was read from
  std::string version_;
  bool changes_version_ = false;
  bool is_3_2_ = false;
  std::optional<lowering::Inlining> inlining_;  // a contract's own types are each in one place already
  std::vector<std::string> names_;              // by type
  // For the objects and properties that a relationship cannot name by the shorthand.
  struct Ids {
    std::string object;
    std::unordered_map<std::string, std::string> properties;
  };
  std::unordered_map<const Type*, Ids> ids_;
  int depth_ = 0;
};

// A quality rule that tolerates no offender.
Value strict_rule(std::string_view metric, std::string_view argument, Value content);

}  // namespace coremodels::odcs
