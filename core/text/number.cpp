#include "core/text/number.hpp"

#include <algorithm>

#include "core/text/strings.hpp"

#include <fmt/core.h>

namespace coremodels {
namespace {

bool are_digits(std::string_view text) { return std::ranges::all_of(text, is_digit); }

std::string_view without_sign(std::string_view text) {
  return text.substr(text.starts_with('+') || text.starts_with('-') ? 1 : 0);
}

}  // namespace

Number::Number(std::string_view json_text) : negative_(json_text.starts_with('-')) {
  const std::size_t mark = json_text.find_first_of("eE");
  bool in_fraction = false;
  for (const char letter : json_text.substr(0, mark)) {
    in_fraction = in_fraction || letter == '.';
    if (!is_digit(letter)) continue;
    if (!in_fraction) ++point_;
    if (letter == '0' && digits_.empty()) {
      --point_;
    } else {
      digits_ += letter;
    }
  }
  if (mark != std::string_view::npos) {
    std::string_view power = json_text.substr(mark + 1);
    if (power.starts_with('+')) power.remove_prefix(1);
    point_ += parse_integer<std::int32_t>(power).value_or(power.starts_with('-') ? INT32_MIN : INT32_MAX);
  }
  digits_.erase(digits_.find_last_not_of('0') + 1);
  if (digits_.empty()) {
    negative_ = false;
    point_ = 0;
  }
}

std::strong_ordering Number::operator<=>(const Number& other) const {
  if (negative_ != other.negative_) return other.negative_ <=> negative_;
  if (digits_.empty() || other.digits_.empty()) return digits_.size() <=> other.digits_.size();
  const Number& left = negative_ ? other : *this;
  const Number& right = negative_ ? *this : other;
  return left.point_ != right.point_ ? left.point_ <=> right.point_ : left.digits_ <=> right.digits_;
}

std::int64_t Number::fraction_digits() const { return std::max<std::int64_t>(0, std::ssize(digits_) - point_); }

Number Number::times_power_of_ten(std::int64_t exponent) const {
  Number result = *this;
  if (!digits_.empty()) result.point_ += exponent;
  return result;
}

std::optional<std::string> Number::plain() const {
  constexpr std::int64_t kMostDigits = 100;
  if (digits_.empty()) return "0";
  if (integer_digits() + fraction_digits() > kMostDigits) return std::nullopt;
  std::string text = digits_;
  const auto whole = static_cast<std::size_t>(integer_digits());
  if (point_ <= 0) {
    text = "0." + std::string(static_cast<std::size_t>(-point_), '0') + digits_;
  } else if (whole < text.size()) {
    text.insert(whole, 1, '.');
  } else {
    text.resize(whole, '0');
  }
  return negative_ ? "-" + text : text;
}

std::string Number::canonical() const {
  return plain().value_or((negative_ ? "-0." : "0.") + digits_ + "e" + std::to_string(point_));
}

std::optional<std::string> json_number(std::string_view literal) {
  const std::string_view body = without_sign(literal);
  const std::string_view mantissa = body.substr(0, body.find_first_of("eE"));
  const std::string_view exponent = body.substr(mantissa.size());
  std::string_view whole = mantissa.substr(0, mantissa.find('.'));
  const std::string_view fraction = mantissa.substr(std::min(whole.size() + 1, mantissa.size()));
  const std::string_view power = exponent.empty() ? "0" : without_sign(exponent.substr(1));
  if (whole.size() + fraction.size() == 0 || power.empty()) return std::nullopt;
  if (!are_digits(whole) || !are_digits(fraction) || !are_digits(power)) return std::nullopt;
  whole.remove_prefix(std::min(whole.find_first_not_of('0'), whole.size()));
  return fmt::format("{}{}{}{}{}", literal.starts_with('-') ? "-" : "", whole.empty() ? "0" : whole,
                     fraction.empty() ? "" : ".", fraction, exponent);
}

}  // namespace coremodels
