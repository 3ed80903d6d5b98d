#pragma once

#include <charconv>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace coremodels {

// A JSON number of any size, held exactly: bounds such as 2^64 - 1 do not survive a double.
class Number {
 public:
  explicit Number(std::string_view json_text);

  std::strong_ordering operator<=>(const Number& other) const;
  bool operator==(const Number& other) const = default;

  bool is_negative() const { return negative_; }
  bool is_integer() const { return fraction_digits() == 0; }
  std::int64_t integer_digits() const { return point_ > 0 ? point_ : 0; }
  std::int64_t fraction_digits() const;
  Number times_power_of_ten(std::int64_t exponent) const;

  // Without an exponent, unless that would take more than a hundred digits.
  std::optional<std::string> plain() const;
  // One spelling for all that are equal.
  std::string canonical() const;

 private:
  bool negative_ = false;
  std::string digits_;      // no leading or trailing zero; empty for zero
  std::int64_t point_ = 0;  // the value is 0.digits * 10^point
};

// None unless all of the text is one whole number that the type can hold. There is no `+`, blank or prefix.
template <class Integer = std::int64_t>
std::optional<Integer> parse_integer(std::string_view text, int base = 10) {
  Integer number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  return error == std::errc() && stop == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

// A numeric literal such as `+007`, `.5` or `5.e3` as JSON spells it; none for any other text.
std::optional<std::string> json_number(std::string_view literal);

}  // namespace coremodels
