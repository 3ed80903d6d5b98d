#pragma once

#include <map>
#include <string>

#include "formats/common/api/operation.hpp"
#include "formats/jsonschema/embedded.hpp"

namespace coremodels::asyncapi {

// Reads messages, whose schemas may each be in another language.
class MessageReader {
 public:
  MessageReader(const Value& root, jsonschema::EmbeddedSchemas& schemas, DecodeContext& context, Schema& schema)
      : root_(root), schemas_(schemas), context_(context), schema_(schema) {}

  void read_named_schemas(const Value& named);
  // `node` is no reference. A message is read once, and known by the first name that it is given.
  const api::Content& read(const Value& node, const std::string& name);
  // The value of a key of a message or an operation, or of one of its traits.
  const Value& with_traits(const Value& holder, const char* key);

 private:
  std::vector<const Value*> layers_of(const Value& holder);
  Shape read_schema(const Value& node, std::string format, const std::string& name);
  Shape read_foreign(const Value& node, const std::string& format);
  std::optional<Shape> read_headers(const Value& message, const std::string& name);

  const Value& root_;
  jsonschema::EmbeddedSchemas& schemas_;
  DecodeContext& context_;
  Schema& schema_;
  std::map<const Value*, api::Content> messages_;
  std::map<const void*, Shape> foreign_;
};

}  // namespace coremodels::asyncapi
