#pragma once

#include <string>
#include <vector>

#include "core/text/value.hpp"

namespace coremodels::jsonschema {

// What a schema says of one place in a document: all that may apply there, behind references into its `$defs`, `allOf`
// and alternatives. It points into the schema.
class Outline {
 public:
  explicit Outline(const Value& schema) : Outline(schema["$defs"], {&schema}) {}
  Outline(const Value& definitions, std::vector<const Value*> schemas);

  // A declared property, or else what holds for the others.
  Outline member(std::string_view key) const;
  Outline every_member() const;
  Outline item() const;
  Outline with(const Outline& other) const;

  bool is_empty() const { return all_.empty(); }
  bool has_type(std::string_view name) const;
  bool is_list() const { return has_type("array") || !keyword("items").is_null(); }
  std::vector<std::string> keys() const;
  bool declares(std::string_view key) const;
  bool needs(std::string_view key) const;
  // Whether members other than the declared ones are meant to occur, as in a map, or where nothing is said.
  bool expects_any_key() const;
  // From the first schema that has it; else null.
  const Value& keyword(std::string_view name) const;
  // One schema for the place, behind any plain reference. It still refers to the definitions.
  Value schema() const;

 private:
  void add(const Value& schema);
  const Value* target_of(const Value& schema) const;

  const Value* definitions_;
  std::vector<const Value*> stated_;
  std::vector<const Value*> all_;
};

// The name in a reference such as `#/$defs/Order`; empty for any other.
std::string definition_named_by(const Value& reference);

}  // namespace coremodels::jsonschema
