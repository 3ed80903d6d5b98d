#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include "core/model/schema.hpp"
#include "formats/common/keyed/reader.hpp"
#include "formats/odcs/types.hpp"

// The parts of the decoder.
namespace coremodels::odcs {

// rules.cpp: the lists on an object or a property. `facts` are those of the node that `keys` reads.

// What a property's `enum`, quality rules and custom properties say of its values.
struct Rules {
  std::vector<Term> terms;  // if the values are a closed set of texts
  Facts constraints;
  bool is_required = false;
  bool is_unique = false;
};
// `shape` is what the type and its options have given.
Rules read_property_rules(keyed::Reader& keys, const Shape& shape, const TypeKeys& type, Facts& facts);
void read_object_rules(keyed::Reader& keys, Type& record);
void read_custom_properties(keyed::Reader& keys, Facts& facts);
void read_synonyms(keyed::Reader& keys, Facts& facts);
void read_definitions(keyed::Reader& keys, Facts& facts);

// options.cpp

TypeKeys read_type_keys(keyed::Reader& keys, const sql::Dialect& dialect);
// The `required` option, of which the names that are no declared properties become a fact.
std::unordered_set<std::string> read_options(keyed::Reader& keys, const TypeKeys& type, Shape& shape);

// relationships.cpp

// A relationship can name an object that comes later, so all are resolved at the end.
struct PendingRelationship {
  const Value* entry;
  TypeId owner;
  std::optional<std::size_t> element;  // none on an object
};
void resolve_relationships(Schema& schema, const std::vector<PendingRelationship>& pending);

}  // namespace coremodels::odcs
