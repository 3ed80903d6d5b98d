#include "core/transform/domains.hpp"

#include "formats/protobuf/protobuf.hpp"

namespace coremodels::protobuf {
namespace {

ValueDomain domain_of(const Scalar& scalar) {
  ValueDomain domain = ValueDomain::of(scalar);
  domain.orders_nan = true;  // no bound keeps it out
  if (scalar.kind == Primitive::String) domain.edges = edge_value::kNul;
  if (scalar.kind == Primitive::Float) domain.edges = edge_value::kNonFinite;
  return domain;
}

}  // namespace

constexpr Domains kDomains{.of = domain_of};

}  // namespace coremodels::protobuf
