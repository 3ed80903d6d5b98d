#include "core/model/verify.hpp"

#include <doctest/doctest.h>

#include <stdexcept>

#include "core/model/facts/keys.hpp"
#include "core/text/strings.hpp"
#include "tests/unit/builders.hpp"

namespace coremodels::testing {
namespace {

// An order has its key from its parent, and refers to a customer.
Schema orders() {
  Schema schema;
  const TypeId customer = add_record(schema, "Customer", {field("id")});
  const TypeId base = add_record(schema, "Base", {field("number")});
  Type& order = schema.types[add_record(schema, "Order", {field("buyer")}, {base})];
  order.facts.emplace_back(Feature::PrimaryKey, Value::strings({"number"}), Span{});
  order.facts.push_back(make_foreign_key(Value::strings({"buyer"}), customer, Value::strings({"id"}), {}));
  return schema;
}

std::string faults_after(const auto& spoil) {
  Schema schema = orders();
  spoil(schema.types.back());
  return join(verify(schema), "; ");
}

}  // namespace

TEST_CASE("a sound schema has no faults") { CHECK(verify(orders()).empty()); }

TEST_CASE("each broken invariant is named") {
  CHECK(faults_after([](Type& order) { order.elements[0].shape = Shape::reference(9, {}); }) ==
        "Order: a reference is to a type");
  CHECK(faults_after([](Type& order) { order.elements.push_back(field("buyer")); }) ==
        "Order: names within a type are distinct");
  CHECK(faults_after([](Type& order) { order.elements[0].choice = "payer"; }) ==
        "Order: an element's choice is one of its record's");
  CHECK(faults_after([](Type& order) { order.elements[0].name = "payer"; }) ==
        "Order: a key is made of its record's elements");
  CHECK(faults_after([](Type& order) { ForeignKey(order.facts.back()).edit_to() = Value::strings({"code"}); }) ==
        "Order: a foreign key refers to elements");
  CHECK(faults_after([](Type& order) { order.facts.emplace_back(Feature::MinLength, "1", Span{}); }) ==
        "Order: a limit is a number");
}

TEST_CASE("the tests verify each stage") {
  Schema schema = orders();
  schema.root = 9;
  CHECK_THROWS_AS(verify_after("a pass", schema), std::logic_error);
}

}  // namespace coremodels::testing
