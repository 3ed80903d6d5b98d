#pragma once

#include <string_view>

#include "core/model/schema.hpp"

// The keys of the Spelling facts by which a vocabulary goes back to its own format as the same graph.
namespace coremodels::rdf::spelled {

// On any node.
constexpr std::string_view kStatement = "statement";  // one that adds nothing to the model, as a node
constexpr std::string_view kForm = "form";            // a Form, of the fact just before it
constexpr std::string_view kName = "name";            // the same, of a statement that gives the node's name
constexpr std::string_view kIri = "iri";              // where the node's own mapping is not exactly that
constexpr std::string_view kReadAs = "read as";       // the name that it got, where that is not its IRI's last part
constexpr std::string_view kImplied = "implied";      // it follows from a native fact, and needs no statement

// On the schema.
constexpr std::string_view kPrefixes = "prefixes";

// On a type or a term.
constexpr std::string_view kDefinedBy = "defined by";  // the predicate that leads to a datatype's or an enum's content
constexpr std::string_view kListed = "listed";         // the enum has owl:oneOf; the types of the node that says so
constexpr std::string_view kMember = "member";         // the predicate that ties a term to its enum

// On an element.
constexpr std::string_view kDomain = "domain";  // a Form with "class"; in a union also "union", "place", "types"
constexpr std::string_view kRange = "range";    // the predicate; shapes: the range, where the element's is narrower
constexpr std::string_view kFunctional = "functional";
constexpr std::string_view kRestriction = "restriction";  // a Restriction

// On a shape.
constexpr std::string_view kDatatype = "datatype";  // its IRI
constexpr std::string_view kTypes = "types";        // of the blank node that it was
constexpr std::string_view kLiterals = "literals";  // the objects that its allowed values were; on a term, its one

// How a statement was spelled.
struct Form {
  static Form of(const Value& stored) { return {stored["predicate"].text(), stored["object"]}; }
  Value stored() const {
    Value value = Value::object({{"predicate", predicate}});
    if (!object.is_null()) value.add("object", object);
    return value;
  }

  std::string predicate{};  // empty where the source did not spell the statement
  Value object{};           // a literal, for its datatype and language
};

// What an owl:Restriction said of an element.
struct Restriction {
  static Restriction of(const Value& stored) {
    return {stored["types"], Form::of(stored["count"]), stored["values"].text(), stored["described"].is_true()};
  }
  Value stored() const {
    Value value = Value::object({{"types", types}});
    if (!count.predicate.empty()) value.add("count", count.stored());
    if (!values.empty()) value.add("values", values);
    if (is_described) value.add("described", true);
    return value;
  }

  Value types;
  Form count{};
  std::string values{};       // the predicate that leads to them
  bool is_described = false;  // the element's annotations stood on the restriction
};

inline Fact as(std::string_view key, Value value, Span where) {
  return {Feature::Spelling, std::move(value), where, std::string(key)};
}
inline bool is(const Fact& fact, std::string_view key) { return fact.feature == Feature::Spelling && fact.key == key; }
inline const Fact* in(const Facts& facts, std::string_view key) { return find(facts, Feature::Spelling, key); }

}  // namespace coremodels::rdf::spelled
