#pragma once

#include <cstdint>
#include <string_view>

#include "formats/sql_types/sql_types.hpp"

namespace coremodels::sql_types {

// What a type holds, and what the numbers in its parentheses say.
enum class Family : std::uint8_t {
  Fixed,     // they say nothing on its values
  Sized,     // the greatest length
  Digits,    // precision and scale
  Seconds,   // the digits of a fraction of a second
  Mantissa,  // binary digits
  Bits,      // one is a boolean
  Any,
  List,
  Map,
};

struct Meaning {
  std::string_view names;  // in lower case, with `|` between them
  Family family;
  Scalar scalar{};
  System only = System::Unknown;  // Unknown: wherever no other row applies
  int length = 0;                 // Sized: where none is given
  bool is_near = false;           // the model has no exact type
};

const Meaning* meaning_of(std::string_view name, System system);

}  // namespace coremodels::sql_types
