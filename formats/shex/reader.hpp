#pragma once

#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/model/naming.hpp"
#include "core/model/schema.hpp"
#include "core/text/limits.hpp"
#include "formats/shex/notation.hpp"

namespace coremodels::shex {

// The operands of AND, or the one expression. The model's shape is that of `main`, and the others are facts of it.
struct Conjunction {
  explicit Conjunction(const ShapeExpression& expression);

  std::vector<const ShapeExpression*> parts;
  const ShapeExpression* main = nullptr;
};

struct Place {
  std::string name;  // for a type that is defined here without one
  std::string path;
};

// Reads the declarations of the first document, and of those that it imports, into `schema`.
class Reader {
 public:
  Reader(Schema& schema, const std::deque<Document>& documents);

  void read();

 private:
  class RecordReader;
  struct Definition {
    const ShapeExpression* expression;
    const Declaration* declaration;  // none for an unnamed type
    bool is_started = false;
  };

  // reader.cpp
  void declare(const Declaration& declaration, bool imported, NameScope& names);
  void index(const ShapeExpression& expression);
  void index(const TripleExpression& triple);
  void read_start(const ShapeExpression& start, NameScope& names);
  TypeId add_type(const ShapeExpression& expression, Place place, const Declaration* declaration);
  void define(TypeId id);
  std::string claim_name(const std::string& iri, NameScope& names) const;
  static void add_identity(Facts& facts, const Link& link, const std::string* derived_name);
  static void describe_by_comment(Facts& facts, const std::string& comment, Span where);

  // read_record.cpp
  void read_record(TypeId id, Conjunction conjunction);

  // read_value.cpp
  Shape read_value(const ShapeExpression& expression, const Place& place);
  Shape read_operand(const ShapeExpression& operand, const Place& place);
  Shape read_unnamed(const ShapeExpression& expression, const Place& place);
  Shape read_reference(const Link& label);
  Shape read_node(const ShapeExpression& expression, const Place& place);
  Shape read_head(const NodeConstraint& node, Span where) const;
  Shape read_value_set(const std::vector<SetEntry>& values, Span where) const;
  void read_terms(const std::vector<SetEntry>& values, Type& taxonomy) const;
  void read_facets(const std::vector<Facet>& facets, Shape& shape) const;
  void read_conjuncts(const Conjunction& conjunction, const Place& place, Facts& facts);

  Schema& schema_;
  const std::deque<Document>& documents_;
  Notation notation_;
  std::deque<Definition> definitions_;  // by type
  std::unordered_map<std::string, TypeId> shapes_;
  std::unordered_map<std::string, const TripleExpression*> triples_;
  std::unordered_map<const ShapeExpression*, TypeId> unnamed_;  // an inclusion reads an expression again
  GrowthBudget growth_;
  int depth_ = 0;
};

// A closed set of IRIs and plain strings.
bool is_enumeration(const ShapeExpression& expression);

}  // namespace coremodels::shex
