#include "formats/common/domains.hpp"

#include "core/transform/domains.hpp"

namespace coremodels {
namespace {

ValueDomain json_domain(const Scalar& scalar) {
  ValueDomain domain = ValueDomain::of(scalar);
  if (scalar.kind == Primitive::String) domain.edges = edge_value::kNul;
  domain.has_any_precision = true;
  return domain;
}

ValueDomain xsd_domain(const Scalar& scalar) {
  ValueDomain domain = ValueDomain::of(scalar);
  if (scalar.kind == Primitive::Float) domain.edges = edge_value::kNonFinite;
  if (scalar.kind == Primitive::Date || scalar.kind == Primitive::Timestamp) domain.edges = edge_value::kFarYears;
  domain.has_any_precision = true;
  return domain;
}

}  // namespace

constexpr Domains kJsonDomains{.of = json_domain};
constexpr Domains kXsdDomains{.of = xsd_domain};

}  // namespace coremodels
