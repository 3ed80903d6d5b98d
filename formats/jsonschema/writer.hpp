#pragma once

#include <string>
#include <vector>

#include "core/model/naming.hpp"
#include "core/model/schema.hpp"
#include "core/transform/tally.hpp"
#include "formats/jsonschema/vocabulary.hpp"

namespace coremodels::jsonschema {

// Writes a whole JSON Schema back with its own layout (`keeps_layout`), or any schema as one that stands alone, with
// the root type at the root and the rest among its definitions.
class Writer {
 public:
  Writer(const Schema& schema, std::optional<Draft> wanted, Tally& tally);
  Value write_document();

  // For schemas that are to stand in a document of another kind, with each named one under the pointer `home`.
  Writer(const Schema& schema, Draft draft, Tally& tally, std::string home, const NameRules& names);
  Value write_definitions();
  Value write(const Shape& shape, const Facts& annotations = {});

 private:
  // One schema object in the making. Several nodes of the model may each add keywords to it.
  struct Object {
    Value keywords = Value::object();
    const Value* spelling = nullptr;
    std::vector<const Fact*> ignored_siblings;

    void put(std::string_view keyword, Value value);
    void require_also(Value schema);
  };

  // encode.cpp
  void name_definitions(const NameRules& rules = {});
  std::string address_of(TypeId id) const;
  Value write_all(const std::vector<Shape>& shapes);
  Value write_type(TypeId id);
  void fill(const Shape& shape, Object& out);
  void fill_type(TypeId id, bool nullable, Object& out);
  void fill_reference(const Shape& shape, Object& out);
  void fill_record(const Type& record, Object& out);
  void fill_choices(const Type& record, Object& out);
  void fill_taxonomy(const Type& taxonomy, bool nullable, Object& out);
  void fill_scalar(const Shape& shape, Object& out);
  void fill_list(const Shape& shape, Object& out);
  void fill_map(const Shape& shape, Object& out);
  void fill_union(const Shape& shape, Object& out);
  void put_unless_implicit(std::string_view keyword, const Shape& shape, Object& out);
  static void put_type(std::string_view name, bool nullable, Object& out);
  bool spells_tuple_as_prefix(const Fact& tuple) const;

  // facts.cpp
  static void learn_spelling(const Facts& facts, Object& out);
  void fill_facts(const Facts& facts, Object& out);
  bool fill_fact(const Fact& fact, Object& out);
  bool fill_native(const Fact& fact, Object& out);
  bool fill_embedded(const Fact& fact, Object& out);
  bool fill_rule(const Fact& fact, Object& out);
  void fill_definitions(const Fact& listing, Object& out);
  Value finish(Object out);
  Value respell(Value keywords, const Value& spelling) const;

  const Schema& schema_;
  Tally& tally_;
  bool is_native_;
  bool is_embedded_;  // the source held JSON Schemas, so its native facts are keywords
  std::string home_;
  Draft draft_ = Draft::V2020;
  bool keeps_layout_ = false;
  std::optional<TypeId> root_;
  std::vector<std::optional<std::string>> definition_names_;  // none for a type that is written where it is used
  std::vector<bool> written_;
  int depth_ = 0;
};

}  // namespace coremodels::jsonschema
