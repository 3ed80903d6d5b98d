#include "formats/shex/parser.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "core/text/error.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "formats/shex/comments.hpp"
#include "formats/shex/cursor.hpp"

namespace coremodels::shex {
namespace {

using Kind = ShapeExpression::Kind;
using Triple = TripleExpression;

// In a triple constraint, annotations after the value belong to the constraint.
enum class Standing : std::uint8_t { Inline, Free };

ShapeExpression joined(Kind kind, std::vector<ShapeExpression> operands) {
  if (operands.size() == 1) return std::move(operands.front());
  return {.kind = kind, .where = operands.front().where, .operands = std::move(operands)};
}

Triple joined(Triple::Kind kind, std::vector<Triple> members) {
  if (members.size() == 1) return std::move(members.front());
  return {.kind = kind, .where = members.front().where, .members = std::move(members)};
}

// The comment's text, if it reads as a description.
std::string prose(Comment* comment, std::string_view subject = {}) {
  if (comment == nullptr || comment->is_used) return "";
  std::string text = description_in(comment->text, subject);
  comment->is_used = !text.empty();
  return text;
}

class Parser {
 public:
  explicit Parser(const Source& source) : in_(source, document_) {}

  Document parse() {
    Comment* first = in_.comments().empty() ? nullptr : &in_.comments().front();
    const bool describes_shape = first == in_.token().above && (in_.at_label() || in_.at("ABSTRACT"));
    if (first != in_.token().after && !describes_shape) document_.heading = prose(first);
    while (!in_.at(Token::Kind::End)) statement();
    for (const Comment& comment : in_.comments()) {
      if (!comment.is_used && !comment.text.empty()) document_.other_comments.push_back(comment.where);
    }
    return std::move(document_);
  }

 private:
  void statement() {
    const Span where = in_.token().where;
    if (in_.accept("BASE")) {
      document_.base = in_.iri();
    } else if (in_.accept("PREFIX")) {
      prefix();
    } else if (in_.accept("IMPORT")) {
      const std::string written = in_.at(Token::Kind::Iri) ? in_.token().text : "";
      const Link link = in_.iri();
      document_.imports.push_back({written.empty() ? link.iri : written, link});
    } else if (in_.accept("START")) {
      if (document_.start) throw InputError(where, "The start shape is given twice.");
      in_.expect("=");
      document_.start = disjunction(Standing::Free);
    } else if (in_.at("%")) {
      document_.actions.push_back(in_.action());
    } else {
      declaration();
    }
  }

  void prefix() {
    const std::string name = in_.token().text;
    if (!in_.at(Token::Kind::Name) || name.find(':') + 1 != name.size() || name.ends_with(".:")) {
      in_.fail("a prefix, such as 'ex:',");
    }
    in_.take();
    if (!in_.at(Token::Kind::Iri)) in_.fail("an IRI between '<' and '>'");
    document_.prefixes.bind(name.substr(0, name.size() - 1), in_.iri().iri);
  }

  void define(const Link& label) {
    if (labels_.insert(label.iri).second) return;
    throw InputError(label.where, fmt::format("The label <{}> is defined twice.", printable(label.iri)));
  }

  void declaration() {
    Declaration declared;
    declared.comment = prose(in_.token().above);
    declared.is_abstract = in_.accept("ABSTRACT");
    declared.label = in_.label();
    define(declared.label);
    std::vector<ShapeExpression> operands;
    while (in_.accept("RESTRICTS")) operands.push_back(reference());
    first_brace_.reset();
    operands.push_back(in_.accept("EXTERNAL") ? ShapeExpression{Kind::External, in_.previous().where}
                                              : disjunction(Standing::Free));
    declared.expression = joined(Kind::And, std::move(operands));
    if (declared.comment.empty()) declared.comment = prose(first_brace_ ? first_brace_->after : in_.previous().after);
    document_.declarations.push_back(std::move(declared));
  }

  ShapeExpression disjunction(Standing place) {
    const DepthGuard guard(depth_, in_.token().where);
    std::vector<ShapeExpression> alternatives;
    do {
      std::vector<ShapeExpression> parts;
      do {
        parts.push_back(negation(place));
      } while (in_.accept("AND"));
      alternatives.push_back(joined(Kind::And, std::move(parts)));
    } while (in_.accept("OR"));
    return joined(Kind::Or, std::move(alternatives));
  }

  ShapeExpression negation(Standing place) {
    if (!in_.accept("NOT")) return atom(place);
    ShapeExpression negated{Kind::Not, in_.previous().where};
    negated.operands.push_back(atom(place));
    return negated;
  }

  bool at_shape() const {
    return in_.at("{") || in_.at("@") || in_.at("CLOSED") || in_.at("EXTRA") || in_.at("EXTENDS") || in_.at("&");
  }

  ShapeExpression atom(Standing place) {
    if (in_.accept(".")) return {Kind::Any, in_.previous().where};
    if (in_.accept("(")) {
      ShapeExpression inside = disjunction(Standing::Free);
      in_.expect(")");
      return inside;
    }
    // A shape may have a node kind or string facets on either side.
    std::vector<ShapeExpression> parts;
    if (at_shape()) {
      parts.push_back(shape(place));
      if (in_.at_node_constraint() && !in_.at_iri() && !in_.at("[")) parts.push_back(node(place));
    } else {
      const bool is_literal = in_.at_iri() || in_.at("[") || in_.at("LITERAL");
      parts.push_back(node(place));
      if (!is_literal && at_shape()) parts.push_back(shape(place));
    }
    return joined(Kind::And, std::move(parts));
  }

  ShapeExpression node(Standing place) {
    if (!in_.at_node_constraint()) in_.fail("a datatype, a value set, a shape or '.'");
    ShapeExpression node{.kind = Kind::Node, .where = in_.token().where, .node = in_.node_constraint()};
    if (place == Standing::Free) node.trailer = in_.trailer();
    return node;
  }

  ShapeExpression reference() {
    const Span where = in_.token().where;
    in_.accept("@");  // drafts of EXTENDS had none
    return {.kind = Kind::Reference, .where = where, .label = in_.label().iri};
  }

  ShapeExpression shape(Standing place) {
    if (in_.at("@")) return reference();
    ShapeExpression shape{Kind::Shape, in_.token().where};
    while (!in_.accept("{")) qualifier(shape);
    if (!first_brace_) first_brace_ = in_.previous();
    if (!in_.at("}")) shape.body.push_back(one_of());
    if (!in_.accept("}")) in_.fail("';' or '}'");
    if (place == Standing::Free) shape.trailer = in_.trailer();
    return shape;
  }

  void qualifier(ShapeExpression& shape) {
    if (in_.accept("CLOSED")) {
      shape.is_closed = true;
    } else if (in_.accept("EXTRA")) {
      do {
        shape.extra.push_back(in_.predicate());
      } while (in_.at_predicate());
    } else if (in_.accept("EXTENDS") || in_.accept("&")) {
      const ShapeExpression parent = reference();
      shape.parents.push_back({parent.label, parent.where});
    } else {
      in_.fail("'{'");
    }
  }

  Triple one_of() {
    const DepthGuard guard(depth_, in_.token().where);
    std::vector<Triple> alternatives;
    do {
      std::vector<Triple> members;
      do {
        members.push_back(unary());
      } while (is_one_of(in_.previous().text, {";", ","}) && in_.previous().kind == Token::Kind::Mark && !at_end());
      alternatives.push_back(joined(Triple::Kind::EachOf, std::move(members)));
    } while (in_.accept("|"));
    return joined(Triple::Kind::OneOf, std::move(alternatives));
  }

  bool at_end() const { return in_.at("}") || in_.at(")") || in_.at("|"); }

  // With the separator after it, which may stand between a constraint and its comment.
  Triple unary() {
    const Token first = in_.token();
    Triple triple{.kind = Triple::Kind::Inclusion, .where = first.where};
    if (in_.accept("&")) {
      triple.label = in_.label().iri;
    } else {
      const std::optional<Link> label = in_.accept("$") ? std::optional(in_.label()) : std::nullopt;
      if (label) define(*label);
      triple = in_.at("(") ? group(label.has_value()) : constraint();
      if (label) triple.label = label->iri;
    }
    Comment* beside = in_.previous().after;
    if ((in_.accept(";") || in_.accept(",")) && beside == nullptr) beside = in_.previous().after;
    if (in_.at("|") && beside == nullptr) beside = in_.token().after;
    if (triple.kind != Triple::Kind::Constraint) return triple;

    const std::string_view subject = semantic::split_iri(triple.predicate).local;
    if (triple.comment.empty()) triple.comment = prose(beside, subject);
    // A comment above several constraints is a heading.
    if (triple.comment.empty() && (at_end() || in_.token().starts_paragraph))
      triple.comment = prose(first.above, subject);
    return triple;
  }

  Triple group(bool is_labelled) {
    const Span where = in_.take().where;
    Triple inside = one_of();
    if (!in_.accept(")")) in_.fail("';' or ')'");
    const Cardinality cardinality = in_.cardinality();
    Trailer trailer = in_.trailer();
    if (!is_labelled && cardinality == Cardinality{} && trailer.empty()) return inside;
    if (inside.cardinality != Cardinality{} || !inside.trailer.empty() || !inside.label.empty()) {
      Triple outer{Triple::Kind::EachOf, where};
      outer.members.push_back(std::move(inside));
      inside = std::move(outer);
    }
    inside.cardinality = cardinality;
    inside.trailer = std::move(trailer);
    return inside;
  }

  Triple constraint() {
    Triple triple{.where = in_.token().where, .is_inverse = in_.accept("^")};
    triple.predicate = in_.predicate().iri;
    Comment* beside_brace = in_.at("{") ? in_.token().after : nullptr;
    triple.value = disjunction(Standing::Inline);
    triple.cardinality = in_.cardinality();
    triple.trailer = in_.trailer();
    triple.comment = prose(beside_brace, semantic::split_iri(triple.predicate).local);
    return triple;
  }

  Document document_;
  Cursor in_;
  std::unordered_set<std::string> labels_;
  std::optional<Token> first_brace_;  // of the declaration being read
  int depth_ = 0;
};

}  // namespace

Document parse(const Source& source) {
  if (trim(source.text()).empty()) throw InputError({&source, 0}, "The file is empty.");
  if (trim(source.text()).starts_with('{')) {
    throw InputError({&source, source.text().find('{')},
                     "This is JSON. Save a ShExJ schema in the compact syntax, ShExC.");
  }
  return Parser(source).parse();
}

}  // namespace coremodels::shex
