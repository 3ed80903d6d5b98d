#include "core/transform/domains.hpp"

#include "formats/avro/avro.hpp"

namespace coremodels::avro {
namespace {

// Dates and instants are counts from 1970, and reach as far as their int or long does.
ValueDomain domain_of(const Scalar& scalar) {
  constexpr int kNanoseconds = 9;
  ValueDomain domain = ValueDomain::of(scalar);
  domain.orders_nan = true;  // no bound keeps it out
  if (scalar.kind == Primitive::String) domain.edges = edge_value::kNul;
  if (scalar.kind == Primitive::Float) domain.edges = edge_value::kNonFinite;
  if (scalar.kind == Primitive::Timestamp && scalar.scale == kNanoseconds) {
    domain.period = kNanosecondsIn64Bits;
  } else if (scalar.kind == Primitive::Date || scalar.kind == Primitive::Timestamp) {
    domain.edges = edge_value::kFarYears;
  }
  return domain;
}

}  // namespace

constexpr Domains kDomains{.of = domain_of};

}  // namespace coremodels::avro
