#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "core/model/schema.hpp"

// The stored form of a node. Users keep these bytes, so a key is never renamed or given another meaning.
namespace coremodels {

// A reference is stored as its target's node id.
Value definition_of(const Type& type, const std::vector<std::string>& type_ids);  // without its elements
Value definition_of(const Element& element, const std::vector<std::string>& type_ids);
// Appends the same as compact JSON, less the closing brace, so that the caller can add members of its own.
void open_definition(std::string& out, const Type& type, const std::vector<std::string>& type_ids);
void open_definition(std::string& out, const Element& element, const std::vector<std::string>& type_ids);

// These throw an InputError for what this version did not write.
using TypesById = std::unordered_map<std::string, TypeId>;
void read_definition(const Value& definition, const TypesById& types, Type& type);
void read_definition(const Value& definition, const TypesById& types, Element& element);

}  // namespace coremodels
