#include "formats/sql/domains.hpp"

#include "formats/sql/type_names.hpp"

namespace coremodels::sql {
namespace {

std::optional<Capacity> capacity_of(std::string_view word, std::optional<std::int64_t> length, const Dialect& dialect) {
  if (const std::optional<std::int64_t> bytes = bytes_by_prefix(word, dialect))
    return Capacity{*bytes, Capacity::Unit::Bytes};
  if (length && matches_any(word, dialect.extents.counted_in_utf16)) return Capacity{*length, Capacity::Unit::Utf16};
  if (length && matches_any(word, dialect.extents.counted_in_bytes)) return Capacity{*length, Capacity::Unit::Bytes};
  return std::nullopt;
}

}  // namespace

ValueDomain domain_of(std::string_view word, const Scalar& scalar, std::optional<std::int64_t> length,
                      const Dialect& dialect) {
  constexpr int kNanoseconds = 9;
  const Extents& extents = dialect.extents;
  ValueDomain domain = ValueDomain::of(scalar);
  domain.orders_nan = extents.orders_nan;
  switch (scalar.kind) {
    case Primitive::String: domain.edges = extents.text; [[fallthrough]];
    case Primitive::Bytes: domain.capacity = capacity_of(word, length, dialect); break;
    case Primitive::Boolean:
      if (matches_any(word, extents.numeric_booleans)) domain.numbers = Scalar::integer(8);
      break;
    case Primitive::Float: domain.edges = extents.floats; break;
    case Primitive::Decimal: domain.edges = scalar.precision > 0 ? extents.decimals : extents.unsized_decimals; break;
    case Primitive::Date:
    case Primitive::Time:
    case Primitive::Timestamp: {
      const auto* row = find_where(extents.periods, [&](const Extents::Years& one) {
        return one.kind == scalar.kind && (one.names.empty() || matches_any(word, one.names));
      });
      if (row != nullptr) domain.period = row->period;
      if (row == nullptr && scalar.kind != Primitive::Time) domain.edges = extents.dates;
      // No server that states a period has more than 64 bits for it.
      if (row != nullptr && scalar.kind == Primitive::Timestamp && scalar.scale == kNanoseconds)
        domain.period.last = std::min(domain.period.last, kNanosecondsIn64Bits.last);
      break;
    }
    default: break;
  }
  return domain;
}

}  // namespace coremodels::sql
