#include <doctest/doctest.h>

#include "core/transform/pipeline.hpp"
#include "core/transform/tally.hpp"
#include "tests/unit/builders.hpp"

namespace coremodels::testing {
namespace {

std::string ledger_of(Value (*encode)(const Schema&, const EncodeOptions&, Tally&)) {
  Schema schema;
  Element code = field("code");
  code.shape.facts.emplace_back(Feature::Pattern, "^A", Span{});
  add_record(schema, "Item", {code, field("note")});
  return summary_of(convert(schema, Format{.name = "test", .encode = encode}, {}).ledger);
}

}  // namespace

TEST_CASE("an encoder that accounts for nothing loses everything") {
  CHECK(ledger_of([](const Schema&, const EncodeOptions&, Tally&) { return Value(); }) ==
        "type-dropped Item; field-dropped Item.code; field-dropped Item.note");
}

TEST_CASE("a fact that an encoder forgets is reported") {
  CHECK(ledger_of([](const Schema& schema, const EncodeOptions&, Tally& tally) {
          walk(schema, [&](const Type& type) { tally.keep(type); });
          walk(schema, [&](const Element& element) { tally.keep(element); });
          walk(schema, [&](const Shape& shape) { tally.keep(shape); });
          return Value();
        }) == "pattern-dropped Item.code");
}

TEST_CASE("what an encoder carries is not reported") {
  CHECK(ledger_of([](const Schema& schema, const EncodeOptions&, Tally& tally) {
          tally.keep_all(schema);
          return Value();
        }).empty());
}

}  // namespace coremodels::testing
