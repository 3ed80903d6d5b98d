#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/model/naming.hpp"
#include "formats/shex/annotations.hpp"
#include "formats/shex/bodies.hpp"

namespace coremodels::shex {

// A shape expression, and the loosest operator in it, which decides where it needs parentheses.
struct Expression {
  enum class Level : std::uint8_t { Node, Atom, Not, And, Or, Annotated };  // a Node can take annotations

  std::string as_operand_of(Level parent) const { return level < parent ? text : "(" + text + ")"; }

  std::string text;
  Level level = Level::Atom;
};

class Writer {
 public:
  Writer(const Schema& schema, Tally& tally);

  std::string write_document();

 private:
  class BodyWriter;

  // encode.cpp
  void choose_namespace();
  void label_types();
  void name_predicates();
  std::string header();
  std::string declaration(TypeId id);
  std::vector<std::string> trailer_of(TypeId id, const Fact* mapping = nullptr);
  const Fact* mapping_in_label(TypeId id) const;
  std::string undefined_shapes() const;
  const Fact* native(const Facts& facts, std::string_view key) const;
  const Fact* comment_among(const Facts& facts) const;
  bool reads_back_as(const std::string& name, const Facts& facts, const std::string& iri) const;

  // write_record.cpp
  Expression record(TypeId id, const std::string& indent);

  // write_value.cpp
  Expression definition(TypeId id, const std::string& indent);
  Expression value(const Shape& shape, const std::string& indent);
  Expression main_operand(const Shape& shape, const std::string& indent);
  std::string reference(TypeId id) const { return "@" + notation_.iri(labels_[id].value()); }
  std::string undefined_reference(const Fact& unresolved);
  std::optional<std::string> listed_values(const Shape& shape);
  Expression scalar(const Shape& shape);
  std::string datatype(const Shape& shape, std::unordered_set<const Fact*>& implied);
  std::vector<std::string> facets(const Shape& shape, const std::unordered_set<const Fact*>& implied = {});
  std::string value_set(const Type& taxonomy, const std::string& indent);
  Expression with_conjuncts(Expression main, const Facts& facts, const std::string& indent);
  static Expression annotated(Expression expression, const std::vector<std::string>& trailer,
                              const std::string& indent);

  const Schema& schema_;
  Tally& tally_;
  bool is_native_;
  bool keeps_inclusions_;  // all that they name is still there
  Notation notation_;
  TrailerWriter trailers_;
  std::string space_;                               // of the labels and predicates that we make up
  std::vector<std::optional<std::string>> labels_;  // by type; none for one that is written where it is used
  std::unordered_map<std::string_view, std::string> predicates_;  // by name, for elements with no mapping
  std::vector<Body> bodies_;
  bool has_missing_import_ = false;
  std::vector<std::string> undefined_;  // labels
  int depth_ = 0;
};

}  // namespace coremodels::shex
