#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/text/number.hpp"

namespace coremodels {

enum class Primitive : std::uint8_t {
  String,
  Boolean,
  Integer,
  Float,
  Decimal,
  Bytes,
  Uuid,
  Date,
  Time,
  Timestamp,
  Duration
};

struct Scalar {
  static constexpr int kUnstated = -1;

  Primitive kind = Primitive::String;
  int bits = 0;  // Integer and Float; 0 is any size, as a JSON number has
  bool is_unsigned = false;
  int precision = 0;      // Decimal; 0 is any number of digits
  int scale = kUnstated;  // digits after the point: of a Decimal, or of the seconds of a time
  bool zoned = false;     // Time and Timestamp: an instant, and not a wall-clock reading

  bool operator==(const Scalar&) const = default;

  static constexpr Scalar integer(int bits, bool is_unsigned = false) {
    return {.kind = Primitive::Integer, .bits = bits, .is_unsigned = is_unsigned};
  }
  static constexpr Scalar floating(int bits) { return {.kind = Primitive::Float, .bits = bits}; }
  static constexpr Scalar decimal(int precision, int scale) {
    return {.kind = Primitive::Decimal, .precision = precision, .scale = scale};
  }
  static constexpr Scalar temporal(Primitive kind, bool zoned, int scale = kUnstated) {
    return {.kind = kind, .scale = scale, .zoned = zoned};
  }

  bool is_numeric() const { return kind >= Primitive::Integer && kind <= Primitive::Decimal; }
};

// Inclusive; a side that is absent is open.
struct Range {
  std::optional<Number> least;
  std::optional<Number> greatest;

  bool contains(const Number& value) const;
  bool covers(const Range& other) const;
};

// What a sized integer or decimal can hold.
Range range_of(const Scalar& scalar);
// Whether each value of `narrow` is a value of `wide`.
bool holds(const Scalar& wide, const Scalar& narrow);

// "uint32", "decimal(11,3)", "timestamp(6) with zone": in messages, and in the stored graph.
std::string describe(const Scalar& scalar);
std::optional<Scalar> parse_scalar(std::string_view description);

}  // namespace coremodels
