#include "core/transform/domains.hpp"

#include <fmt/core.h>

#include <array>

#include "core/model/bounds.hpp"
#include "core/model/characters.hpp"
#include "core/text/strings.hpp"
#include "core/transform/tally.hpp"

namespace coremodels {
namespace {

// The edge values of the domain that the constraints of the shape let through.
EdgeValues edges_passing(const Shape& shape, const ValueDomain& domain) {
  using namespace edge_value;
  unsigned refused = 0;
  if (shape.is(Primitive::Integer) && shape.scalar.bits > 0) refused = kNonFinite;
  for (const Fact& fact : shape.facts) {
    if (fact.feature == Feature::AllowedValues || fact.feature == Feature::MultipleOf) return 0;
    if (!is_bound(fact.feature)) continue;
    refused |= direction_of(fact.feature) < 0 ? kInfinity | kNan : kMinusInfinity | (domain.orders_nan ? 0U : kNan);
  }
  if ((domain.edges & kNul) != 0 && characters_allowed_by(shape.facts).least > 0) refused |= kNul;
  return static_cast<EdgeValues>(domain.edges & ~refused);
}

std::int64_t units_in(char32_t code, Capacity::Unit unit) {
  if (unit == Capacity::Unit::Bytes) return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
  return unit == Capacity::Unit::Utf16 && code >= 0x10000 ? 2 : 1;
}

bool is_numeric(Primitive kind) { return Scalar{kind}.is_numeric(); }

class DomainDifference {
 public:
  DomainDifference(const Shape& shape, const ValueDomain& source, const ValueDomain& written, std::string_view name,
                   Tally& tally)
      : shape_(shape), source_(source), written_(written), name_(name), tally_(tally) {}

  void account() {
    compare_edges();
    switch (source_.kind) {
      case Primitive::Boolean:
      case Primitive::Float: return compare_numbers();
      case Primitive::String: compare_repertoires(); [[fallthrough]];
      case Primitive::Bytes: return compare_capacities();
      case Primitive::Date:
      case Primitive::Time:
      case Primitive::Timestamp: return compare_periods();
      default: return;
    }
  }

 private:
  void compare_edges() {
    if (source_.edges == written_.edges && source_.orders_nan == written_.orders_nan) return;
    const EdgeValues was = edges_passing(shape_, source_);
    const EdgeValues now = edges_passing(shape_, written_);
    tally_.note_edges(shape_, static_cast<EdgeValues>(now & ~was), static_cast<EdgeValues>(was & ~now));
  }

  void compare_numbers() {
    if (source_.numbers == written_.numbers) return;
    if (source_.kind == Primitive::Float) {
      if (!source_.numbers) return;
      tally_.note(
          shape_, Cause::TypeWidened,
          fmt::format("The source holds it to the digits of {}, and {} does not.", describe(*source_.numbers), name_));
    } else if (source_.numbers) {
      tally_.note(shape_, Cause::TypeNarrowed,
                  fmt::format("The source's boolean is an {}, of which {} takes only 0 and 1.",
                              describe(*source_.numbers), name_));
    } else {
      tally_.note(shape_, Cause::TypeWidened, fmt::format("{} takes any {}.", name_, describe(*written_.numbers)));
    }
  }

  void compare_repertoires() {
    if (source_.repertoire == written_.repertoire || !has_binding_repertoire(shape_, source_)) return;
    tally_.note(
        shape_, Cause::TypeWidened,
        fmt::format("The source has only the characters of {}, and {} takes all.", source_.repertoire->name, name_));
  }

  void compare_capacities() {
    if (source_.capacity == written_.capacity) return;
    if (const std::optional<Capacity> limit = binding_capacity(shape_, source_)) {
      std::string explanation = fmt::format("The source holds {}, and {} takes more.", describe(*limit), name_);
      // Where the same number is dropped as a length, that record says it.
      const Fact* length = find(shape_.facts, Feature::MaxLength);
      if (length != nullptr && length->value.integer() == limit->most) {
        tally_.note_if_carried(*length, Cause::TypeWidened, std::move(explanation));
      } else {
        tally_.note(shape_, Cause::TypeWidened, std::move(explanation));
      }
    }
    ValueDomain filled = written_;
    filled.repertoire = source_.repertoire;
    if (const std::optional<Capacity> limit = binding_capacity(shape_, filled)) {
      tally_.note(shape_, Cause::LengthBounded,
                  fmt::format("{} holds {}, and a character may take more than one.", name_, describe(*limit)));
    }
  }

  std::string span(const Period& period) const {
    return spell_second(period.first, source_.kind) + " to " + spell_second(period.last, source_.kind);
  }

  void compare_periods() {
    if (source_.period == written_.period || has(shape_.facts, Feature::AllowedValues)) return;
    const std::string explanation =
        fmt::format("The source holds {}, and {} {}.", span(source_.period), name_, span(written_.period));
    if (!written_.period.covers(source_.period)) tally_.note(shape_, Cause::TypeNarrowed, explanation);
    if (!source_.period.covers(written_.period)) tally_.note(shape_, Cause::TypeWidened, explanation);
  }

  const Shape& shape_;
  const ValueDomain& source_;
  const ValueDomain& written_;
  std::string_view name_;
  Tally& tally_;
};

}  // namespace

ValueDomain ValueDomain::of(const Scalar& scalar) {
  return {.kind = scalar.kind, .period = scalar.kind == Primitive::Time ? kOneDay : kFourDigitYears};
}

std::uint32_t DomainTally::add(const ValueDomain& domain) {
  surveyed_.push_back(domain);
  return static_cast<std::uint32_t>(surveyed_.size());
}

void DomainTally::assign(const Shape& shape, std::uint32_t domain) {
  if (shape.id >= place_.size()) place_.resize(2 * std::size_t{shape.id} + 1);
  place_[shape.id] = domain;
}

std::optional<ValueDomain> DomainTally::of_source(const Shape& shape) const {
  if (source_ == nullptr || shape.id == 0) return std::nullopt;
  if (source_->of != nullptr) return source_->of(shape.scalar);
  if (shape.id >= place_.size() || place_[shape.id] == 0) return std::nullopt;
  const ValueDomain& domain = surveyed_[place_[shape.id] - 1];
  return domain.kind == shape.scalar.kind ? std::optional(domain) : std::nullopt;  // a plan may have retyped it
}

std::optional<ValueDomain> DomainTally::of_target(const Scalar& written) const {
  if (target_ == nullptr || target_->of == nullptr) return std::nullopt;
  return target_->of(written);
}

std::optional<Capacity> binding_capacity(const Shape& shape, const ValueDomain& domain) {
  if (!domain.capacity) return std::nullopt;
  char32_t widest = shape.is(Primitive::Bytes) ? 0 : characters_allowed_by(shape.facts).greatest;
  if (domain.repertoire != nullptr) widest = std::min(widest, domain.repertoire->last);
  const std::int64_t length = greatest_count(shape.facts, Feature::MaxLength).value_or(INT64_MAX);
  return domain.capacity->most / units_in(widest, domain.capacity->unit) < length ? domain.capacity : std::nullopt;
}

bool has_binding_repertoire(const Shape& shape, const ValueDomain& domain) {
  return domain.repertoire != nullptr && characters_allowed_by(shape.facts).greatest > domain.repertoire->complete_to;
}

void account_for_domain(const Shape& shape, const ValueDomain& source, const ValueDomain& written,
                        std::string_view name, Tally& tally) {
  // A type of another kind has a record as it is.
  if (source.kind == written.kind || (is_numeric(source.kind) && is_numeric(written.kind)))
    DomainDifference(shape, source, written, name, tally).account();
}

void account_for_domain(const Shape& shape, const Scalar& written, std::string_view name, Tally& tally) {
  const std::optional<ValueDomain> target = tally.domains().of_target(written);
  const std::optional<ValueDomain> source = target ? tally.domains().of_source(shape) : std::nullopt;
  if (source) account_for_domain(shape, *source, *target, name, tally);
}

std::string describe(EdgeValues edges) {
  using namespace edge_value;
  constexpr auto kNames = std::to_array<std::pair<EdgeValues, std::string_view>>({
      {kNul, "the character U+0000"},
      {kNan, "NaN"},
      {kInfinity, "Infinity"},
      {kMinusInfinity, "-Infinity"},
      {kFarYears, "a year before 1 or past 9999"},
  });
  std::vector<std::string> names;
  for (const auto& [bit, name] : kNames) {
    if ((edges & bit) != 0) names.emplace_back(name);
  }
  return join(names, " or ");
}

std::string describe(const Capacity& capacity) {
  constexpr std::array kUnits{"characters", "bytes", "UTF-16 units"};
  return fmt::format("{} {}", capacity.most, kUnits.at(static_cast<std::size_t>(capacity.unit)));
}

std::string spell_second(std::int64_t second, Primitive kind) {
  if (kind == Primitive::Time) {
    const std::int64_t size = std::abs(second);
    return fmt::format("{}{:02}:{:02}:{:02}", second < 0 ? "-" : "", size / 3600, size / 60 % 60, size % 60);
  }
  const std::string date = date_text({second}).value();
  return kind == Primitive::Date ? date : date + " " + time_text({second});
}

}  // namespace coremodels
