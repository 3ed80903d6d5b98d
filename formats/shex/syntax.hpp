#pragma once

#include <cstdint>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "core/text/source.hpp"
#include "formats/common/semantic/prefixes.hpp"

// A ShExC document as parsed. IRIs are expanded, and stay relative where no BASE is in force.
namespace coremodels::shex {

constexpr std::string_view kRdfType = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type";

// What stands in a value set, or as the object of an annotation.
struct Atom {
  enum class Kind : std::uint8_t { Iri, String, Number, Boolean, Language, Wildcard };

  Kind kind = Kind::Iri;
  std::string text;
  std::string language{};
  std::string datatype{};
  Span where{};
};

struct SetEntry {
  Atom atom;
  bool is_stem = false;
  std::vector<SetEntry> exclusions{};
  std::string comment{};
};

struct Annotation {
  std::string predicate;
  Atom object;
  Span where;
};

struct Action {
  std::string iri;
  std::optional<std::string> code;  // with its escapes; never run
  Span where;
};

// What may follow a shape, a node constraint or a triple expression.
struct Trailer {
  bool empty() const { return annotations.empty() && actions.empty(); }

  std::vector<Annotation> annotations;
  std::vector<Action> actions;
};

struct Facet {
  std::string keyword;  // in upper case; empty for a pattern
  std::string argument;
  std::string flags;
  Span where;
};

struct NodeConstraint {
  bool has_only_facets() const { return kind.empty() && !datatype && !values; }

  std::string kind;  // IRI, BNODE, LITERAL or NONLITERAL
  std::optional<std::string> datatype;
  std::optional<std::vector<SetEntry>> values;
  std::vector<Facet> facets;
};

struct Cardinality {
  static constexpr std::int64_t kMany = INT64_MAX;

  bool operator==(const Cardinality&) const = default;

  std::int64_t least = 1;
  std::int64_t most = 1;
};

struct Link {
  std::string iri;  // a blank node's label starts with `_:`
  Span where;
};

struct TripleExpression;

struct ShapeExpression {
  // Of the operands of AND, the one whose kind comes first says most about the value.
  enum class Kind : std::uint8_t { Shape, Reference, Or, And, Node, Not, Any, External };

  Kind kind = Kind::Any;
  Span where{};
  std::vector<ShapeExpression> operands{};
  std::string label{};  // Reference
  NodeConstraint node{};
  bool is_closed = false;
  std::vector<Link> parents{};
  std::vector<Link> extra{};
  std::list<TripleExpression> body{};  // none or one; a vector would need the type to be complete
  Trailer trailer{};
};

struct TripleExpression {
  enum class Kind : std::uint8_t { Constraint, EachOf, OneOf, Inclusion };

  Kind kind = Kind::Constraint;
  Span where{};
  std::string label{};  // its own; of an inclusion, the one included
  std::vector<TripleExpression> members{};
  std::string predicate{};
  bool is_inverse = false;
  ShapeExpression value{};
  Cardinality cardinality{};
  Trailer trailer{};
  std::string comment{};
};

struct Declaration {
  Link label;
  bool is_abstract = false;
  ShapeExpression expression;
  std::string comment;
};

struct Import {
  std::string address;  // as written
  Link link;
};

struct Document {
  semantic::Prefixes prefixes;
  std::optional<Link> base;
  std::vector<Import> imports;
  std::vector<Action> actions;
  std::optional<ShapeExpression> start;
  std::vector<Declaration> declarations;
  std::string heading;               // the comment at the top
  std::vector<Span> other_comments;  // those that describe nothing
};

}  // namespace coremodels::shex
