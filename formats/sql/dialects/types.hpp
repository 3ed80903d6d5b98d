#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/model/scalar.hpp"

namespace coremodels::sql {

// What a type holds, and what the numbers in its parentheses say.
enum class Family : std::uint8_t {
  Fixed,     // they say nothing on its values
  Sized,     // the greatest length
  Digits,    // precision and scale
  Seconds,   // the digits of a fraction of a second
  Mantissa,  // binary digits
  Bits,      // one is a boolean
  Scale,     // of a decimal whose precision the name gives
  Thirds,    // seconds, of which the server keeps 0, 3, 6 or 9 digits
  Any,
  List,
  Map,
  Wrapper,  // the values of its last argument
};

// How a type's name is read.
struct Meaning {
  std::string_view names;  // in lower case, with `|` between them
  Family family;
  Scalar scalar{};
  int length = 0;        // Sized: where none is given
  bool is_near = false;  // the model has no exact type
};

constexpr Meaning near(std::string_view names, Family family, Scalar scalar = {}) {
  return {.names = names, .family = family, .scalar = scalar, .is_near = true};
}
constexpr Scalar kText{Primitive::String};
constexpr Scalar kBytes{Primitive::Bytes};
constexpr Scalar time_of_day(bool zoned, int scale = Scalar::kUnstated) {
  return Scalar::temporal(Primitive::Time, zoned, scale);
}
constexpr Scalar local(int scale = Scalar::kUnstated) { return Scalar::temporal(Primitive::Timestamp, false, scale); }
constexpr Scalar instant(int scale = Scalar::kUnstated) { return Scalar::temporal(Primitive::Timestamp, true, scale); }

// A type as it is written.
struct ColumnType {
  enum class Kind : std::uint8_t {
    Scalar,
    Enum,      // the type itself lists the values
    EnumText,  // text that a check may hold to the values
    Json,
    Nested,  // a record, list or map that declares its members
    Null,    // text that must stay null
    Native,  // the very type that the model only comes near
  };

  Kind kind = Kind::Scalar;
  std::string name;
  Scalar holds{};                        // Scalar: the values that the type takes
  std::optional<std::int64_t> length{};  // the most characters or bytes that it takes
  bool is_array = false;                 // of the above
  bool is_large = false;                 // a server may store it outside the row, and be unable to index it
  std::string_view collation{};          // follows the name

  std::string_view base_name() const { return std::string_view(name).substr(0, name.find('(')); }
  // At most, for a type with no length.
  double fixed_bytes() const { return holds.kind == Primitive::Decimal ? 30 : holds.kind == Primitive::Uuid ? 16 : 10; }
};

}  // namespace coremodels::sql
