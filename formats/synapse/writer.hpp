#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/transform/context.hpp"
#include "core/transform/lowering/inlining.hpp"
#include "formats/synapse/identifier.hpp"

namespace coremodels::synapse {

// Writes draft-07 within Synapse's keywords: no local references, no list of types, no boolean schema.
class Writer {
 public:
  Writer(const Schema& schema, const Registration& registration, Tally& tally);
  Value write_document();

 private:
  // A schema that is only a test has to be exact, or it would turn valid data away.
  struct Test {
    std::size_t kept;
    std::size_t gaps;
  };
  Test start_test() const { return {kept_.size(), gaps_}; }
  bool is_exact(const Test& test) const { return gaps_ == test.gaps; }
  void withdraw(const Test& test) { kept_.resize(test.kept); }

  void keep(const Node& node) { kept_.push_back(&node); }
  void relax(const Node& node, Cause cause, std::string explanation);

  // encode.cpp
  Value write(const Shape& shape, const Facts& annotations = {});
  Value write_all(const std::vector<Shape>& shapes);
  void fill(const Shape& shape, Value& out);
  void fill_skeleton(const Shape& shape, Value& out);
  void fill_type(TypeId id, Value& out);
  void fill_cut(const Shape& reference, Value& out);
  void fill_record(TypeId id, Value& out);
  void fill_choices(const Type& record, Value& out);
  void fill_taxonomy(const Type& taxonomy, Value& out);
  void fill_union(const Shape& shape, Value& out);
  void fill_members(const char* keyword, const Facts& facts, Feature partial, const Shape* rest, Value& out);

  // facts.cpp
  void fill_scalar(const Shape& shape, Value& out);
  void fill_annotations(const Facts& facts, Value& out);
  void fill_constraints(const Facts& facts, const Shape* shape, bool on_whole, Value& out);
  bool fill_constraint(const Fact& fact, const Shape* shape, Value& out);
  bool fill_bound(const Fact& bound, bool is_integer, Value& out);
  bool fill_rule(const Fact& fact, const Facts& beside, Value& out);
  bool fill_conditional(const Fact& condition, const Facts& beside, Value& out);

  const Schema& schema_;
  Tally& tally_;
  std::optional<TypeId> root_;
  std::string title_;
  Identifier identifier_;
  lowering::Inlining inlining_;
  std::vector<std::string> names_;  // by type
  std::vector<const Node*> kept_;
  std::size_t gaps_ = 0;  // how often the output has come to accept more than the source
  int depth_ = 0;
};

// Adds the keyword to a schema object, through `allOf` if it has that one already.
void put(Value& out, std::string_view keyword, Value value);
Value schema_of(std::string_view keyword, Value value);

}  // namespace coremodels::synapse
