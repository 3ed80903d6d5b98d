#include "core/compare/compare.hpp"

#include <doctest/doctest.h>

#include "core/audit/import.hpp"
#include "tests/unit/builders.hpp"

namespace coremodels::testing {
namespace {

Estate estate_with(std::vector<Element> fields, std::vector<Edge> lineage = {}) {
  Estate estate;
  estate.datasets.push_back({add_record(estate.schema, "t", std::move(fields))});
  estate.lineage = std::move(lineage);
  return estate;
}

bool is_only_change(const Estate& before, const Estate& after, Change::Kind kind) {
  const std::vector<Change> changes = Comparison(before, after).changes();
  return changes.size() == 1 && changes.front().kind == kind;
}

Element numbered(int number) {
  Element element = field("a");
  element.facts.emplace_back(Feature::Number, number, Span{});
  return element;
}

}  // namespace

TEST_CASE("a wire number that moves is a change") {
  CHECK(is_only_change(estate_with({numbered(1)}), estate_with({numbered(2)}), Change::Kind::NumberChanged));
}

TEST_CASE("lineage is added once, and missed when it is gone") {
  Estate governed = estate_with({}, {{"s", "t"}});
  const ImportCounts counts = add_what_is_new(Connector{}, governed, estate_with({}, {{"s", "t"}, {"t", "u"}}));
  CHECK(counts.edges_added == 1);
  CHECK(counts.edges_skipped == 1);
  CHECK(is_only_change(governed, estate_with({}, {{"t", "u"}}), Change::Kind::LineageRemoved));
}

}  // namespace coremodels::testing
