#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/model/schema.hpp"

namespace coremodels::protobuf {

// An option's value with no quotes, or `unset`.
std::string option_in(const Facts& facts, std::string_view name, std::string_view unset = "");

// A decoded file in protobuf's own terms, with each type by its full name.
struct Outline {
  struct Field {
    std::string name;
    std::int64_t number = 0;
    std::string label;  // "repeated", "optional" if it has presence, "map<KEY>", or empty
    std::string type;   // of a map, that of its values
    std::string oneof;
    Facts options;
    Span where;
  };
  struct Extension {
    std::string scope;  // the path of the message that it stands in, if any
    std::string extended;
    Field field;
  };
  struct Method {
    std::string request;
    std::string response;
    bool streams_request = false;
    bool streams_response = false;
    std::string idempotency;
  };
  struct Service {
    std::map<std::string, Method> methods;
    Span where;
  };

  explicit Outline(const Schema& decoded);

  std::vector<Field> fields_of(const Type& message) const;
  // A name of the file's own package loses it.
  std::string local(const std::string& full_name) const;

  const Schema& schema;
  std::string package;
  Span start;
  std::unordered_map<std::string, const Type*> types;
  std::map<std::string, Service> services;
  std::vector<Extension> extensions;

 private:
  std::string resolve(const std::string& spelled, std::string scope) const;
  std::string type_of(const Shape& shape) const;
  void add_service(const Fact& fact);
  void add_extensions(const Facts& facts, const Type* owner);
};

}  // namespace coremodels::protobuf
