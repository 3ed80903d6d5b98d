#include "core/model/literals.hpp"

#include <algorithm>

#include "core/text/calendar.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

// A number's size as digits times a power of ten, with no zero at either end of the digits.
struct Decimal {
  std::string digits;
  std::int64_t exponent = 0;
};

Decimal decimal_of(const Number& number) {
  std::string digits = number.canonical();
  digits.resize(std::min(digits.find('e'), digits.size()));
  std::erase_if(digits, [](char letter) { return !is_digit(letter); });
  digits.erase(digits.find_last_not_of('0') + 1);
  digits.erase(0, digits.find_first_not_of('0'));
  return {digits, number.is_integer() ? number.integer_digits() - std::ssize(digits) : -number.fraction_digits()};
}

// Long division. The remainder and the divisor have one width, so they compare as text.
bool divides(const std::string& divisor_digits, const std::string& digits) {
  const std::string divisor = "0" + divisor_digits;
  std::string remainder(divisor.size(), '0');
  for (const char digit : digits) {
    remainder.erase(0, 1).push_back(digit);
    while (remainder >= divisor) {
      int borrow = 0;
      for (std::size_t at = divisor.size(); at-- > 0;) {
        const int difference = remainder[at] - divisor[at] - borrow;
        borrow = difference < 0 ? 1 : 0;
        remainder[at] = static_cast<char>('0' + difference + 10 * borrow);
      }
    }
  }
  return remainder.find_first_not_of('0') == std::string::npos;
}

// RFC 3339 also has leap seconds and any number of fraction digits, which a Moment does not hold.
bool is_time(std::string_view text, bool zoned) {
  if (text.size() < 8) return false;
  std::string_view offset = text.substr(8);
  if (offset.size() > 1 && offset[0] == '.' && is_digit(offset[1])) {
    offset.remove_prefix(std::min(offset.find_first_not_of("0123456789", 1), offset.size()));
  }
  if (offset.starts_with('.')) return false;
  if (offset.size() == 6 && (offset.substr(1, 2) > "23" || offset.substr(4) > "59")) return false;
  const bool is_leap = text.substr(6, 2) == "60";
  const std::optional<Moment> moment =
      parse_time(std::string(text.substr(0, 6)).append(is_leap ? "59" : text.substr(6, 2)).append(offset));
  if (!moment || moment->has_offset != zoned) return false;
  return !is_leap || !zoned || (moment->seconds + 1) % kSecondsPerDay == 0;
}

bool is_uuid(std::string_view text) {
  constexpr std::string_view kLayout = "00000000-0000-0000-0000-000000000000";
  return std::equal(text.begin(), text.end(), kLayout.begin(), kLayout.end(),
                    [](char letter, char wanted) { return wanted == '0' ? is_hex_digit(letter) : letter == wanted; });
}

}  // namespace

bool is_multiple(const Number& number, const Number& divisor) {
  const Decimal top = decimal_of(number);
  const Decimal bottom = decimal_of(divisor);
  if (top.digits.empty()) return true;
  if (bottom.digits.empty() || top.exponent < bottom.exponent) return false;
  // Further zeros only add factors of 2 and 5, of which the divisor has fewer than four a digit.
  const std::int64_t zeros = std::min(top.exponent - bottom.exponent, 4 * std::ssize(bottom.digits));
  return divides(bottom.digits, top.digits + std::string(static_cast<std::size_t>(zeros), '0'));
}

std::string_view example_of(const Scalar& scalar) {
  switch (scalar.kind) {
    case Primitive::Date: return "2024-01-31";
    case Primitive::Time: return scalar.zoned ? "09:30:00Z" : "09:30:00";
    case Primitive::Timestamp: return scalar.zoned ? "2024-01-31T09:30:00Z" : "2024-01-31T09:30:00";
    case Primitive::Uuid: return "123e4567-e89b-12d3-a456-426614174000";
    default: return "";
  }
}

std::string_view sample_of(const Scalar& scalar) {
  return scalar.kind == Primitive::Bytes ? "AA==" : scalar.kind == Primitive::Duration ? "PT1S" : example_of(scalar);
}

std::string_view sample_of_format(std::string_view format) {
  if (format.ends_with("email")) return "a@example.org";
  if (format.ends_with("hostname")) return "example.org";
  if (format.starts_with("uri") || format.starts_with("iri") || format == "url") return "https://example.org/";
  return format == "ipv4" ? "192.0.2.1" : format == "ipv6" ? "2001:db8::1" : "";
}

bool spells(std::string_view text, const Scalar& scalar) {
  switch (scalar.kind) {
    case Primitive::Date: return parse_date(text).has_value();
    case Primitive::Time: return is_time(text, scalar.zoned);
    case Primitive::Timestamp:
      return text.size() > 11 && to_upper(text[10]) == 'T' && parse_date(text.substr(0, 10)) &&
             is_time(text.substr(11), scalar.zoned);
    case Primitive::Uuid: return is_uuid(text);
    default: return true;
  }
}

}  // namespace coremodels
