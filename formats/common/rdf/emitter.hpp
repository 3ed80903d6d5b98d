#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/transform/tally.hpp"
#include "formats/common/rdf/document.hpp"
#include "formats/common/rdf/fields.hpp"
#include "formats/common/rdf/spellings.hpp"

namespace coremodels::rdf {

// The IRI that a node was read with. One that a plan has added gets a relative one.
std::string spelled_iri(const Facts& facts, std::string_view name);

// Turns facts and shapes into statements, for both writers, and tells the tally.
class Emitter {
 public:
  // `is_native`: the schema stays in its format, so its spellings apply.
  Emitter(const Schema& schema, Document& document, Tally& tally, bool is_native);

  // annotate.cpp
  // A term of schema.org goes under the scheme that the document has bound; any other IRI stays as it is.
  std::string in_own_scheme(const std::string& iri) const;
  // The annotations and native statements of the node that is written as `iri`.
  Description describe(const Facts& facts, const std::string& iri);
  // `schema.facts`, with what is said of resources that are no part of the model.
  Description describe_schema(const std::string& iri);
  void write_inheritance_and_keys(TypeId id, const std::function<std::string(const Element&)>& iri_of_element);

  // express.cpp
  // The class expression or data range of a shape that is no list; none for any value at all.
  std::optional<Value> express(const Shape& shape);
  Value express_or_top(const Shape& shape);
  bool holds_literals(const Shape& shape) const;
  bool holds_resources(const Shape& shape) const;
  // The terms of an enum that was read from owl:oneOf.
  static Value list_terms(const Type& taxonomy);

  const FieldIndex fields;
  std::vector<std::string> type_iris;
  std::string home;  // the namespace against which another format's relative IRIs are made whole

 private:
  // annotate.cpp
  bool annotate(const Fact& fact, const spelled::Form& form, Description& out);
  void write_parents(const Fact& extends, Description& out);
  bool add_native(const Value& node, Description& out) const;
  std::optional<Value> made_portable(Value object) const;
  std::string made_whole(const std::string& iri) const;

  // express.cpp
  Value express_scalar(const Shape& shape);
  std::optional<Value> express_allowed_values(const Shape& shape);
  Value with_facets(const Shape& shape, const std::string& base);
  static std::optional<Statement> facet_for(const Fact& fact, const spelled::Form& form, const Shape& shape,
                                            std::string_view base);
  Value expression(const Shape& shape, Description parts) const;

  const Schema& schema_;
  Document& document_;
  Tally& tally_;
  bool is_native_;
  bool is_from_rdf_;
};

// The spelling of the fact at `at`, or null.
spelled::Form form_after(const Facts& facts, std::size_t at);
// A value of the model as a literal in that spelling.
std::optional<Value> literal_in_form(const Value& value, const spelled::Form& form);
bool is_from_rdf(const Schema& schema);

}  // namespace coremodels::rdf
