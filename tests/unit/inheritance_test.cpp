#include "core/transform/lowering/inheritance.hpp"

#include <doctest/doctest.h>

#include "tests/unit/builders.hpp"

namespace coremodels::testing {
namespace {

std::string fields_after(void (*pass)(Schema&, Tally&), Schema schema, TypeId id) {
  Tally tally(number_nodes(schema), "the target");
  pass(schema, tally);
  std::string text;
  for (const Element& element : schema.types[id].elements) {
    text += element.name + ":" + schema.describe(element.shape) + " ";
  }
  return text;
}

}  // namespace

TEST_CASE("in a diamond the nearer declaration wins, and stands where the first did") {
  Schema schema;
  const TypeId top = add_record(schema, "Top", {field("a"), field("b")});
  const TypeId left = add_record(schema, "Left", {field("c")}, {top});
  const TypeId right =
      add_record(schema, "Right", {field("a", Scalar::integer(8)), field("c", Scalar::integer(8))}, {top});
  const TypeId both = add_record(schema, "Both", {field("d")}, {left, right});
  CHECK(fields_after(lowering::flatten_inheritance, schema, both) == "a:int8 b:string c:string d:string ");
}

TEST_CASE("records that inherit from each other have each other's fields") {
  Schema schema;
  add_record(schema, "One", {field("a")}, {1});
  add_record(schema, "Two", {field("b")}, {0});
  CHECK(fields_after(lowering::flatten_inheritance, schema, 0) == "b:string a:string ");
  CHECK(fields_after(lowering::flatten_inheritance, schema, 1) == "a:string b:string ");
}

TEST_CASE("a wide parent with many heirs is nested, except in the root") {
  Schema schema;
  const TypeId base = add_record(schema, "Base", {field("a")});
  for (int heir = 0; heir < 300; ++heir) add_record(schema, "Heir", {field("base")}, {base});
  schema.root = 1;
  CHECK_FALSE(lowering::is_too_large_to_flatten(schema));
  CHECK(fields_after(lowering::nest_parents, schema, 1) == "a:string base:string ");
  CHECK(fields_after(lowering::nest_parents, schema, 2) == "base_2:Base base:string ");
  schema.types[base].elements.resize(300);
  CHECK(lowering::is_too_large_to_flatten(schema));
}

}  // namespace coremodels::testing
