#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/text/value.hpp"
#include "formats/common/rdf/words.hpp"
#include "formats/common/semantic/prefixes.hpp"

namespace coremodels::rdf {

using AtomId = std::size_t;

// What stands in one place of a triple.
struct Atom {
  // Json is a value of a JSON-LD document that is not linked data.
  enum class Kind : std::uint8_t { Iri, Blank, Literal, Json };

  bool is_iri() const { return kind == Kind::Iri; }
  bool is_literal() const { return kind == Kind::Literal; }

  bool says_nothing() const { return kind == Kind::Json && (text == "[]" || text == "null"); }

  Kind kind;
  std::string text;
  std::string datatype{};
  std::string language{};
  const Value* json = nullptr;  // in the document, which outlives the graph
  Word word = Word::None;
  // A blank node that is part of the one triple that mentions it. Such nodes nest only so deep, and in no cycle.
  bool is_inline = false;
  bool is_list = false;
};

struct Triple {
  AtomId subject;
  AtomId predicate;
  AtomId object;
  Span where;
  Word word;  // of the predicate
};

// The triples of one document, in its order.
class Graph {
 public:
  Graph();

  AtomId iri(std::string_view text);
  AtomId iri(Word word) { return iri(iri_of(word)); }
  AtomId blank();
  AtomId blank(std::string_view label);
  AtomId literal(std::string_view text, std::string_view datatype = {}, std::string_view language = {});
  AtomId json(const Value& value);
  AtomId list(const std::vector<AtomId>& items, Span where);
  void add(AtomId subject, AtomId predicate, AtomId object, Span where);
  // Ends the adding: removes repeated triples and builds the indexes.
  void close();

  static constexpr AtomId kThing = 0;
  const Atom& operator[](AtomId id) const { return atoms_[id]; }
  std::size_t size() const { return atoms_.size(); }
  const std::vector<Triple>& triples() const { return triples_; }
  const std::vector<const Triple*>& about(AtomId subject) const { return about_[subject]; }
  std::vector<const Triple*> about(AtomId subject, Word predicate) const;
  const Triple* first(AtomId subject, Word predicate) const;
  bool is_a(AtomId subject, Word type) const;
  // None for what is not a well-formed list.
  std::optional<std::vector<AtomId>> items(AtomId list) const;
  // The members of the list that is the subject's `predicate`.
  std::vector<AtomId> items(AtomId subject, Word predicate) const;
  // As a CURIE where the document has a prefix for it: for messages.
  std::string short_name(AtomId id) const;

  semantic::Prefixes prefixes;

 private:
  AtomId make(Atom atom);
  AtomId make_once(std::string key, Atom atom);
  void find_sage_words();
  void remove_repeats();
  void find_lists(const std::vector<const Triple*>& only_mention);
  void find_inline_nodes(const std::vector<const Triple*>& only_mention);

  std::deque<Atom> atoms_;
  std::unordered_map<std::string_view, AtomId> iris_;
  std::unordered_map<std::string, AtomId> others_;
  std::vector<Triple> triples_;
  std::vector<std::vector<const Triple*>> about_;
};

}  // namespace coremodels::rdf
