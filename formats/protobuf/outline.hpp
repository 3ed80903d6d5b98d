#pragma once

#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/model/schema.hpp"
#include "formats/protobuf/features.hpp"

namespace coremodels::protobuf {

// One or more decoded files in protobuf's own terms, with each type by its full name.
struct Outline {
  struct Field {
    std::string name;
    std::int64_t number = 0;
    std::string label;  // "repeated", "map", "required", "optional" if it has presence, or empty
    std::string type;   // of a map, that of its values
    std::string kind;   // "message", "group", "enum", or the built-in type
    std::string key;    // of a map
    Span where;
  };
  struct Extension {
    std::string scope;  // the message or package that it stands in
    std::string owner;  // the path of that message, or that package
    std::string extended;
    Field field;
    Facts options;
    Features features;
  };
  struct Method {
    std::string request;
    std::string response;
    bool streams_request = false;
    bool streams_response = false;
    std::string idempotency;
  };
  struct Service {
    std::string name;
    std::map<std::string, Method> methods;
    Facts rules;
    Span where;
  };
  struct File {
    Facts options;  // with its rules and features
    Span where;     // of its package
    Syntax syntax;
  };

  explicit Outline(const Schema& decoded);

  Field field_of(const Element& element, const Features& around) const;
  // The package, among those of the files, that the name is in; and the name without it.
  std::pair<std::string, std::string> split_package(const std::string& full_name) const;

  const Schema& schema;
  std::map<std::string, std::vector<File>> packages;
  std::unordered_map<std::string, const Type*> types;
  std::map<std::string, Service> services;
  std::vector<Extension> extensions;

 private:
  std::string resolve(const std::string& spelled, std::string scope) const;
  std::string type_of(const Shape& shape) const;
  void add_file(std::span<const Fact> facts);
  std::string kind_of(const std::string& type, bool is_delimited) const;
  void add_service(const Fact& fact, const std::string& package, const File& file);
  void add_extensions(const Fact& fact, const std::string& scope, const std::string& owner, const Features& around);
};

}  // namespace coremodels::protobuf
