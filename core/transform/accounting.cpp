#include "core/transform/accounting.hpp"

#include <fmt/core.h>

#include "core/model/bounds.hpp"
#include "core/transform/domains.hpp"

namespace coremodels {
namespace {

std::optional<Cause> cause_of_change(const Shape& shape, const Scalar& written) {
  const Scalar& scalar = shape.scalar;
  if (scalar == written) return std::nullopt;
  if (scalar.kind == Primitive::Integer && written.kind != Primitive::Float && written.is_numeric()) {
    if (!range_of(written).covers(range_of(shape))) return Cause::TypeNarrowed;
    return range_of(scalar).covers(range_of(written)) ? std::nullopt : std::optional(Cause::TypeWidened);
  }
  if (scalar.is_numeric() || scalar.kind == Primitive::Uuid) {
    if (!holds(written, scalar)) return Cause::TypeApproximated;
    return holds(scalar, written) ? std::nullopt : std::optional(Cause::TypeWidened);
  }
  if (scalar.kind != written.kind || scalar.zoned != written.zoned) return Cause::TypeApproximated;
  if (scalar.scale == Scalar::kUnstated) return std::nullopt;
  return holds(written, scalar) ? Cause::PrecisionWidened : Cause::TypeApproximated;
}

std::string_view consequence_of(Cause cause) {
  switch (cause) {
    case Cause::TypeNarrowed: return "does not hold all of its values";
    case Cause::TypeWidened: return "holds other values too";
    case Cause::PrecisionWidened: return "is more precise";
    default: return "is the nearest type";
  }
}

// Nanoseconds are as fine as any clock or library goes.
bool cuts_seconds(const Shape& shape, const Scalar& written, const DomainTally& domains) {
  constexpr int kNanoseconds = 9;
  if (shape.scalar.is_numeric() || written.scale == Scalar::kUnstated || written.scale >= kNanoseconds) return false;
  const std::optional<ValueDomain> source = domains.of_source(shape);
  return source && source->has_any_precision;
}

}  // namespace

void account_for_scalar(const Shape& shape, const Scalar& written, std::string_view name, Tally& tally) {
  tally.keep(shape);
  for (const Fact& fact : shape.facts) {
    if (is_implied(fact, written)) tally.keep(fact);
  }
  if (const std::optional<Cause> cause = cause_of_change(shape, written)) {
    tally.note(shape, *cause,
               fmt::format("The {} is written as {}, which {}.", describe(shape.scalar), name, consequence_of(*cause)));
  } else if (cuts_seconds(shape, written, tally.domains())) {
    tally.note(shape, Cause::TypeNarrowed,
               fmt::format("The source takes any digits of a second, and {} keeps {}.", name, written.scale));
  }
  account_for_domain(shape, written, name, tally);
}

void account_for_presence(const Schema& schema, const Element& element, Tally& tally) {
  if (schema.tells_absent_from_null && !element.required && !element.invented) {
    tally.note(element, Cause::AbsentAsNull,
               fmt::format("{} does not tell an absent value from null.", tally.target()));
  }
}

std::string take_documentation(const Facts& facts, std::string_view name, Tally& tally) {
  const Fact* text = find(facts, Feature::Description);
  if (const Fact* label = find(facts, Feature::Label)) {
    if (label->value.is_text(name)) {
      tally.keep(*label);
    } else if (text == nullptr) {
      text = label;
    }
  }
  if (text == nullptr) return "";
  tally.keep(*text);
  return text->value.text();
}

bool is_empty_when_absent(const Schema& schema, const Element& element) {
  return element.shape.is_container() && !element.required && !element.shape.nullable && element.choice.empty() &&
         !schema.tells_absent_from_null;
}

}  // namespace coremodels
