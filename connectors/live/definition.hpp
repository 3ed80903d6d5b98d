#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/transform/context.hpp"
#include "formats/jsonschema/outline.hpp"

namespace coremodels::live {

// In a schema, the reference that stood there and was not found.
constexpr const char* kUnresolvedKeyword = "x-unresolved";

// All that is served. There is none that writes.
enum class Verb : std::uint8_t { List, Get, ApiSearch, Download };
std::string_view name_of(Verb verb);

struct Parameter {
  // `Field` is a member of the body. `Variable` fills a GraphQL query or the path to a file's URL.
  enum class Place : std::uint8_t { Path, Query, Header, Cookie, Field, Body, Variable };

  std::string name;   // on the wire
  std::string alias;  // in `params`: the same, unless two places share it
  Place place;
  Value schema;
  bool is_required = false;
  Value usual{};          // what is sent if the caller gives nothing
  bool is_fixed = false;  // it could make the call another, so no caller sets it
  std::string style{};    // as OpenAPI 3 names it, or "json"
  bool explodes = false;
};

// One operation that reads.
struct Endpoint {
  const Parameter* find_parameter(std::string_view alias) const;

  std::string subject;  // "GET /things/{id}"
  Position position;
  std::string description;
  bool is_post = false;
  std::string path;
  Value servers;
  std::vector<std::string> scopes;
  std::vector<Parameter> parameters;
  std::string body_type;  // empty for no body
  Value graphql;          // `query`, `variables`, `default_fields`

  std::string reply_type;
  Value reply;  // its schema, or null
  bool is_file = false;
  std::string records;  // the path to them; empty where the reply has to tell
  std::string filter;   // what a record must meet to be served
  Value meta;           // a path for each name
  std::string file_url;
};

struct Entity {
  std::string name;
  std::map<Verb, Endpoint> endpoints;
};

// What an OpenAPI description offers to read. Its schemas are of JSON Schema 2020-12, and refer to `definitions`.
class Definition {
 public:
  explicit Definition(const std::string& file);

  jsonschema::Outline outline_of(const Value& schema) const { return {definitions_, {&schema}}; }
  // With the `$defs` that it reaches, the nearest first.
  Value standalone(Value schema) const;
  Value record_schema(const Endpoint& endpoint, Verb verb) const;

  std::string version;
  bool can_say_null = true;  // OpenAPI 2 cannot
  Value servers;
  Value security_schemes;
  Value error_check;  // how a reply with a good status says that it is an error
  std::vector<Entity> entities;

 private:
  std::unique_ptr<Source> source_;
  DecodeContext context_;
  Value definitions_;
  std::map<std::string, std::size_t> index_;  // of the definitions
};

}  // namespace coremodels::live
