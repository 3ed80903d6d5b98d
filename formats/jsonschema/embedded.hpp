#pragma once

#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/model/naming.hpp"
#include "formats/jsonschema/reader.hpp"

namespace coremodels::jsonschema {

// The schemas in a document of another kind, such as an API description, and in the files that it refers to.
class EmbeddedSchemas {
 public:
  // `root` must outlive it.
  EmbeddedSchemas(Schema& schema, const Value& root, DecodeContext& context, Draft draft);

  // Makes each a type with the name of its key.
  void add_named(const std::vector<const Member*>& schemas);
  // A schema is read once, however often it is asked for. `name` serves the types that it defines with none.
  Shape read(const Value& node, const std::string& name);
  // The same, but one that declares properties becomes a type of that name.
  Shape read_body(const Value& node, const std::string& name);
  // Gives a place to a schema that the caller made of the document's parts.
  const Value& keep(Value made);
  bool is_taken(const std::string& name) const { return !names_.is_free(name); }

  // The object that `node` stands for, behind any `$ref`. Where one leads nowhere, the schema gets a fact that says
  // so, and the result is null.
  const Value* resolve(const Value& node);
  // The same, with no fact.
  const Value* peek(const Value& node);
  // Reads the types that were only referred to so far.
  void finish();

 private:
  const Value* follow(const Value& node, const Value*& last_reference);

  Schema& schema_;
  Reader reader_;
  NameScope names_;
  std::unordered_map<const Value*, Shape> read_;
  std::unordered_map<const Value*, const Value*> followed_;
  std::deque<Value> made_;
};

// The spelling of a schema that was read so.
constexpr const char* kEmbedded = "embedded";
// The spelling, one for each, of the other files that are parts of the document. Its place is the file.
constexpr const char* kPart = "part";

// OpenAPI's `discriminator`, as the native note of that key.
struct Discriminator {
  static bool is(const Fact& fact) { return fact.feature == Feature::NativeNote && fact.key == "discriminator"; }
  explicit Discriminator(const Fact& fact);

  std::string property;
  std::vector<std::pair<std::string, TypeId>> mapping;
};

}  // namespace coremodels::jsonschema
