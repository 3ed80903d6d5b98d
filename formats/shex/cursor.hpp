#pragma once

#include <string>

#include "formats/shex/lexer.hpp"
#include "formats/shex/syntax.hpp"

namespace coremodels::shex {

// The parser's place among the tokens, and the parts of the grammar that hold no shape.
class Cursor {
 public:
  // Prefixes and the base are looked up in `document` as it is when a name is read.
  Cursor(const Source& source, const Document& document) : lexer_(source), document_(document), token_(lexer_.next()) {}

  const Token& token() const { return token_; }
  const Token& previous() const { return previous_; }
  std::deque<Comment>& comments() { return lexer_.comments(); }

  bool at(Token::Kind kind) const { return token_.kind == kind; }
  // A mark, or a keyword given in upper case.
  bool at(std::string_view text) const;
  bool at_iri() const { return at(Token::Kind::Iri) || at(Token::Kind::Name); }
  bool at_label() const { return at_iri() || at(Token::Kind::Blank); }
  bool at_predicate() const { return at_iri() || (at(Token::Kind::Word) && token_.text == "a"); }
  bool at_node_constraint() const;
  const Token& take();
  bool accept(std::string_view text);
  void expect(std::string_view text);
  [[noreturn]] void fail(std::string_view wanted) const;

  Link iri();
  Link label();
  Link predicate();
  NodeConstraint node_constraint();
  Cardinality cardinality();
  Trailer trailer();
  Action action();

 private:
  std::string expanded() const;
  bool at_facet() const;
  Facet facet();
  Atom atom();
  SetEntry stem();
  void exclude(SetEntry& from);
  std::vector<SetEntry> value_set();

  Lexer lexer_;
  const Document& document_;
  Token token_;
  Token previous_;
};

}  // namespace coremodels::shex
