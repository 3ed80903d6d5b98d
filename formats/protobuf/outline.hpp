#pragma once

#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/model/schema.hpp"

namespace coremodels::protobuf {

// An option's value with no quotes, or `unset`.
std::string option_in(const Facts& facts, std::string_view name, std::string_view unset = "");

// One or more decoded files in protobuf's own terms, with each type by its full name.
struct Outline {
  struct Field {
    std::string name;
    std::int64_t number = 0;
    std::string label;  // "repeated", "optional" if it has presence, "map<KEY>", or empty
    std::string type;   // of a map, that of its values
    Span where;
  };
  struct Extension {
    std::string scope;  // the message or package that it stands in
    std::string owner;  // the path of that message, or that package
    std::string extended;
    Field field;
    Facts options;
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
    Span where;
  };
  struct File {
    Facts options;
    Span where;  // of its package
  };

  explicit Outline(const Schema& decoded);

  Field field_of(const Element& element) const;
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
  void add_service(const Fact& fact, const std::string& package);
  void add_extensions(const Fact& fact, const std::string& scope, const std::string& owner);
};

}  // namespace coremodels::protobuf
