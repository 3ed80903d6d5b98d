#pragma once

#include <deque>
#include <string>
#include <unordered_map>

#include "core/model/schema.hpp"
#include "formats/jsonschema/keywords.hpp"
#include "formats/jsonschema/references.hpp"

namespace coremodels::jsonschema {

// How a vendor's use of JSON Schema departs from the standard.
struct Dialect {
  // Null is absent, a malformed keyword is a native fact, `type` alone says whether null is allowed, a list in
  // `items` is a union, and spellings and unknown keys are not kept.
  bool lenient = false;
  std::optional<Scalar> (*built_in)(std::string_view reference) = nullptr;
  void (*refine)(Shape& scalar, const Value& schema) = nullptr;
  // The schemas are of this draft, with OpenAPI's keywords, and stand in a document of another kind. It is set beside
  // `lenient`, and then lists in `items`, the keywords beside `$ref` and unknown keys are as the draft says.
  std::optional<Draft> embedded{};
};

struct Place {
  std::string name;  // for a type that is defined here without one
  std::string path;
};

// Reads one document, and what it refers to, into `schema`.
class Reader {
 public:
  Reader(Schema& schema, const Value& root, DecodeContext* context, Dialect dialect = {})
      : schema_(schema), references_(root, context, dialect.embedded), dialect_(dialect) {}

  // Returns the type of the document's root. The root's definitions become facts of the schema.
  TypeId read_document(Place root);
  const Document& document() const { return references_.main(); }

 private:
  friend class EmbeddedSchemas;

  // A schema object being read. `slot` is the named type that it defines, if any.
  struct Site {
    Keywords& keywords;
    const Place& place;
    std::optional<TypeId> slot{};
  };
  struct Definition {
    const Value* body;
    const Document* document;
    TypeId type;
  };

  // reader.cpp
  TypeId declare(const Value& body, const Document& document, Place place, bool anonymous);
  TypeId type_of_target(const Value& target);
  void define(const Definition& definition);
  Shape read(const Value& node, const Place& place);
  Shape read_body(const Value& node, const Place& place, std::optional<TypeId> slot);
  Shape read_keywords(Site site);
  Shape read_reference(const Member& reference, Keywords& keywords);
  std::vector<Shape> read_all(const Value& list, const Place& place);
  void read_definitions(Keywords& keywords, const Place& place, Facts& facts);
  void read_fact(const Member& member, Site site, Facts& facts);
  void read_dependencies(const Member& member, const Place& place, Facts& facts);

  // embedded.cpp
  Shape read_embedded_keywords(Site site);
  Fact read_discriminator(const Member& member);

  // skeleton.cpp
  Shape read_skeleton(Site site);
  Shape read_typed(const std::vector<std::string>& types, Site site);
  Shape read_untyped(Site site);
  Shape read_scalar(const std::string& type, Keywords& keywords) const;
  Shape read_taxonomy(const std::vector<Value>& values, Site site);
  Shape read_object(Site site);
  Shape read_record(const Value& properties, Site site);
  Shape read_array(Site site);
  Shape start_type(Type::Kind kind, Site site);

  Schema& schema_;
  References references_;
  Dialect dialect_;
  const Document* current_ = nullptr;
  std::unordered_map<const Value*, TypeId> declared_;
  std::deque<Definition> undefined_;
  std::unordered_map<std::string, TypeId> components_;
  int depth_ = 0;
};

// A title that can serve as a type's name; empty for none, or for a sentence.
std::string name_from_title(const Value& schema);

}  // namespace coremodels::jsonschema
