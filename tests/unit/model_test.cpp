#include <doctest/doctest.h>

#include "core/model/naming.hpp"
#include "core/text/strings.hpp"

namespace coremodels {

TEST_CASE("a legal name keeps its spelling, wherever it stands") {
  NameScope scope({.legalise = to_identifier});
  CHECK(join(scope.claim_all({{"a-b"}, {"a_b", true}, {"a_b"}, {"1é"}}), " ") == "a_b_2 a_b_3 a_b _1e");
}

TEST_CASE("names that clash once they are cut or folded stay within the limit") {
  NameScope scope({.identity = lower_case, .max_bytes = 6});
  CHECK(join(scope.claim_all({{"abcdefg"}, {"ABCDEFH"}, {"ééééé"}}), " ") == "abcdef ABCD_2 ééé");
}

TEST_CASE("a scalar is read back from its description, which the graph stores") {
  for (const Scalar& scalar : {Scalar{}, Scalar::integer(0), Scalar::integer(24, true), Scalar::floating(32),
                               Scalar::decimal(11, 3), Scalar::temporal(Primitive::Timestamp, true, 6)}) {
    CHECK((parse_scalar(describe(scalar)) == scalar));
  }
  CHECK_FALSE(parse_scalar("int32x").has_value());
}

TEST_CASE("a type holds another only if it holds each of its values") {
  CHECK(holds(Scalar::integer(64), Scalar::integer(32, true)));
  CHECK_FALSE(holds(Scalar::integer(64), Scalar::integer(64, true)));
  CHECK_FALSE(holds(Scalar::floating(64), Scalar::integer(64)));
  CHECK_FALSE(holds(Scalar::decimal(9, 2), Scalar::decimal(9, 3)));
}

}  // namespace coremodels
