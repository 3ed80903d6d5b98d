#include <doctest/doctest.h>

#include "formats/common/semantic/prefixes.hpp"

namespace coremodels::semantic {

TEST_CASE("a new prefix never takes one that is bound, customary or a scheme") {
  Prefixes prefixes;
  CHECK(prefixes.prefix_for("https://example.org/geo/") == "geo");
  CHECK(prefixes.prefix_for("https://example.com/geo#", "geo") == "geo2");
  CHECK(prefixes.prefix_for("https://example.org/types/", "xsd") == "types");
  CHECK(prefixes.prefix_for("urn:", "http") == "ns");
  CHECK(prefixes.expand("geo2:lat") == "https://example.com/geo#lat");
}

TEST_CASE("any name comes back from an IRI") {
  for (const std::string name : {"a b/c#d", "-100%", "名前"}) {
    CHECK(is_absolute_iri("urn:" + escape_local_name(name)));
    CHECK(unescape_local_name(escape_local_name(name)) == name);
  }
}

TEST_CASE("two mappings into one namespace have two keys") {
  Facts facts;
  for (const char* iri : {"https://schema.org/a", "https://schema.org/b", "https://schema.org/a"}) {
    add_mapping(facts, iri, {}, {});
  }
  REQUIRE(facts.size() == 2);
  CHECK(facts.back().key == "schema_2");
}

}  // namespace coremodels::semantic
