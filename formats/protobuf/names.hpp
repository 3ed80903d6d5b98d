#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include "core/model/naming.hpp"
#include "core/transform/context.hpp"

namespace coremodels::protobuf {

// As protoc makes a field's JSON name, or with a capital the name of its map entry.
std::string camel_case(std::string_view name, bool capital);
std::string outer_scope(const std::string& name);
std::string inside(const std::string& scope, std::string_view name);

struct TypeNames {
  std::string name;
  std::vector<std::string> members;     // fields, or enum values
  std::vector<std::string> json_names;  // of each field; empty where protoc's own will do
  std::vector<std::string> oneofs;
  std::string zero_value;                       // of an enum that has none of its own
  std::unordered_set<std::string> map_entries;  // the nested types that its map fields imply
};

// Whether an enum value of this name can be the zero that an unset field reads as.
bool stands_for_unset(std::string_view name);

// What the style guide puts before each value of an enum: `ORDER_STATE_`.
std::string value_prefix(std::string_view enum_name);

// The names in a file for a schema of another format: one package, with every type at its top level.
struct Names {
  Names(const Schema& schema, const EncodeOptions& options);

  std::string package;
  std::vector<TypeNames> types;
  std::vector<std::string> services;  // of a detached source
  bool shadows_google = false;
};

}  // namespace coremodels::protobuf
