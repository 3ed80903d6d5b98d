#include "core/model/scalar.hpp"

#include <fmt/core.h>

#include <array>

#include "core/text/strings.hpp"

namespace coremodels {
namespace {

constexpr std::array<std::string_view, 11> kNames{"string", "boolean", "integer", "number",    "decimal", "bytes",
                                                  "uuid",   "date",    "time",    "timestamp", "duration"};
constexpr std::string_view kZoned = " with zone";

Range integer_range(const Scalar& scalar) {
  Range range;
  if (scalar.is_unsigned) range.least = Number("0");
  if (scalar.bits == 0) return range;
  constexpr int kWidest = 64;
  const int magnitude = std::min(scalar.bits, kWidest) - (scalar.is_unsigned ? 0 : 1);
  const std::uint64_t greatest = UINT64_MAX >> static_cast<unsigned>(kWidest - magnitude);
  range.greatest = Number(std::to_string(greatest));
  if (!scalar.is_unsigned) range.least = Number("-" + std::to_string(greatest + 1));
  return range;
}

bool holds_number(const Scalar& wide, const Scalar& narrow) {
  if (wide.kind == Primitive::Float) {
    if (wide.bits == 0) return true;
    // A double holds every integer of 32 bits, and a float every one of 16.
    const int needed = narrow.kind == Primitive::Integer ? 2 * narrow.bits : narrow.bits;
    return needed != 0 && needed <= wide.bits;
  }
  const auto fraction = [](const Scalar& scalar) {
    if (scalar.kind == Primitive::Integer) return 0;
    return scalar.precision > 0 ? scalar.scale : INT32_MAX;
  };
  return fraction(narrow) <= fraction(wide) && range_of(wide).covers(range_of(narrow));
}

}  // namespace

bool Range::contains(const Number& value) const {
  return (!least || *least <= value) && (!greatest || value <= *greatest);
}

bool Range::covers(const Range& other) const {
  return (!least || (other.least && *least <= *other.least)) &&
         (!greatest || (other.greatest && *other.greatest <= *greatest));
}

Range range_of(const Scalar& scalar) {
  if (scalar.kind == Primitive::Integer) return integer_range(scalar);
  if (scalar.kind != Primitive::Decimal || scalar.precision == 0) return {};
  const std::string nines = fmt::format("{:9>{}}e{}", "", scalar.precision, -scalar.scale);
  return {Number("-" + nines), Number(nines)};
}

bool holds(const Scalar& wide, const Scalar& narrow) {
  if (wide.is_numeric() && narrow.is_numeric()) return holds_number(wide, narrow);
  if (wide.kind == Primitive::String && narrow.kind == Primitive::Uuid) return true;
  const bool fine_enough = wide.scale == Scalar::kUnstated || (narrow.scale >= 0 && narrow.scale <= wide.scale);
  return wide.kind == narrow.kind && wide.zoned == narrow.zoned && fine_enough;
}

std::string describe(const Scalar& scalar) {
  std::string text(kNames.at(static_cast<std::size_t>(scalar.kind)));
  if (scalar.bits > 0) text = fmt::format("{}{}", scalar.kind == Primitive::Float ? "float" : "int", scalar.bits);
  if (scalar.is_unsigned) text.insert(0, "u");
  if (scalar.precision > 0) {
    text += fmt::format("({},{})", scalar.precision, scalar.scale);
  } else if (scalar.scale != Scalar::kUnstated) {
    text += fmt::format("({})", scalar.scale);
  }
  return scalar.zoned ? text.append(kZoned) : text;
}

std::optional<Scalar> parse_scalar(std::string_view description) {
  Scalar scalar{.is_unsigned = description.starts_with("uint"), .zoned = description.ends_with(kZoned)};
  const std::string_view rest = description.substr(scalar.is_unsigned ? 1 : 0);
  const std::string_view word = rest.substr(0, rest.find_first_of("0123456789( "));
  const auto number_after = [&](std::size_t mark, int absent) {
    const std::string_view tail = mark < rest.size() ? rest.substr(mark + 1) : "";
    return parse_integer<int>(tail.substr(0, tail.find_first_not_of("-0123456789"))).value_or(absent);
  };
  if (is_one_of(word, {"int", "float"})) {
    scalar.kind = word == "int" ? Primitive::Integer : Primitive::Float;
    scalar.bits = number_after(word.size() - 1, 0);
  } else {
    const auto* name = std::find(kNames.begin(), kNames.end(), word);
    if (name == kNames.end()) return std::nullopt;
    scalar.kind = static_cast<Primitive>(name - kNames.begin());
    if (scalar.kind == Primitive::Decimal) scalar.precision = number_after(rest.find('('), 0);
    scalar.scale = number_after(rest.find_last_of("(,"), Scalar::kUnstated);
  }
  return describe(scalar) == description ? std::optional(scalar) : std::nullopt;
}

}  // namespace coremodels
