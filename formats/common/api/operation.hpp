#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/schema.hpp"

// What an API description says beside its types. Each operation is one fact of the schema, a Feature::Service.
namespace coremodels::api {

// What every part of an operation has.
struct Part {
  Span where{};
  Value rest = Value::object();  // the keys that no member holds: prose, examples, extensions and unknown ones
};

struct Parameter : Part {
  std::string name;
  std::string place;  // "path", "query", "header", "cookie" or "querystring"
  bool is_required = false;
  std::string style;  // as OpenAPI 3 names it, with its default filled in
  bool explodes = false;
  std::string media_type;  // in place of a style
  Shape shape;
};

// A body in one media type, or one kind of message.
struct Content : Part {
  std::string media_type;
  Shape shape;
  bool is_of_items = false;  // the shape is that of each item of a stream
  std::string message;       // the rest are a message's: its name, and the shapes of what goes with its payload
  std::optional<Shape> headers;
  std::optional<Shape> key;
};

struct Response : Part {
  std::string status;  // "200", "2XX", "default"; for a message, "reply"
  std::vector<Parameter> headers;
  std::vector<Content> contents;
};

// One scheme, as an operation needs it.
struct Credential {
  std::string scheme;  // its name in the description
  std::string type;    // "apiKey", "http", "oauth2", "openIdConnect" and so on; empty if it is not defined
  std::string place;   // of a key
  std::string name;    // of a key; for "http", the scheme in lower case
  std::vector<std::string> scopes;
  std::vector<std::pair<std::string, std::string>> flows;  // each with its token URL, or else that of authorisation
};

struct Security {
  Span where{};
  // Any one will do, and each is needed as a whole. With none, or an empty one, a caller needs nothing.
  std::vector<std::vector<Credential>> alternatives;
};

struct Operation : Part {
  static bool is(const Fact& fact);
  static Operation from(Fact fact);
  Fact to_fact() &&;

  // "GET /pets/{id}": its subject in findings and in the ledger.
  std::string subject() const;

  std::string method;  // in capitals; of a channel "SEND" or "RECEIVE", and "CHANNEL" if it has no operation
  std::string path;    // a channel's address, a webhook's name, a callback's expression
  std::string id;
  bool is_outbound = false;  // the provider sends the request, and its consumer the response
  bool is_of_messages = false;
  std::string caller;    // of a callback: the subject of the operation that it belongs to
  std::string callback;  // and its name there
  bool is_deprecated = false;
  std::vector<Parameter> parameters;
  Part body;
  bool needs_body = false;
  std::vector<Content> contents;
  std::vector<Response> responses;
  Security security;
  Value servers = Value::array();  // as OpenAPI 3 has them: each with `url`, and perhaps `variables`
};

std::vector<Operation> operations_of(const Schema& schema);

// An object without these keys.
Value rest_of(const Value& object, std::initializer_list<std::string_view> read);

}  // namespace coremodels::api
