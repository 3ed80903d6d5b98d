#include "formats/avro/scalar_values.hpp"

#include <algorithm>

#include "core/text/base64.hpp"
#include "core/text/calendar.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::avro {
namespace {

__extension__ using Wide = __int128;  // 38 digits; a longer decimal default is reported, not converted

std::optional<std::string> bytes_of(const Value& value, std::optional<std::int64_t> size) {
  std::string bytes;
  for (const char32_t code : code_points(value.text())) {
    if (code > 0xFF) return std::nullopt;
    bytes += static_cast<char>(code);
  }
  return value.is_string() && (!size || size == std::ssize(bytes)) ? std::optional(bytes) : std::nullopt;
}

std::optional<Value> spelled_bytes(const std::optional<std::string>& bytes, std::optional<std::int64_t> size) {
  if (!bytes || (size && size != std::ssize(*bytes))) return std::nullopt;
  std::string text;
  for (const char byte : *bytes) append_code_point(text, static_cast<unsigned char>(byte));
  return text;
}

Value decimal_from(const std::string& bytes, int scale) {
  Wide unscaled = !bytes.empty() && static_cast<signed char>(bytes[0]) < 0 ? -1 : 0;
  for (const char byte : bytes) unscaled = unscaled * 256 + static_cast<unsigned char>(byte);
  std::string digits;
  for (Wide rest = unscaled; rest != 0; rest /= 10) {
    digits.insert(0, 1, static_cast<char>('0' + std::abs(static_cast<int>(rest % 10))));
  }
  return Value::number(Number((unscaled < 0 ? "-0" : "0") + digits).times_power_of_ten(-scale).canonical());
}

std::optional<std::string> decimal_bytes(const Value& value, const Scalar& scalar, std::optional<std::int64_t> size) {
  constexpr std::int64_t kMostDigits = 38;
  if (!value.is_number() || scalar.precision == 0) return std::nullopt;
  const Number number = Number(value.text()).times_power_of_ten(scalar.scale);
  if (!number.is_integer() || number.integer_digits() > std::min<std::int64_t>(scalar.precision, kMostDigits)) {
    return std::nullopt;
  }
  Wide unscaled = 0;
  for (const char digit : number.canonical()) {
    if (is_digit(digit)) unscaled = unscaled * 10 + (number.is_negative() ? '0' - digit : digit - '0');
  }
  std::string bytes;
  const auto is_complete = [&] {
    return !bytes.empty() && unscaled == (static_cast<signed char>(bytes[0]) < 0 ? -1 : 0) &&
           std::ssize(bytes) >= size.value_or(0);
  };
  for (; !is_complete(); unscaled >>= 8) bytes.insert(0, 1, static_cast<char>(unscaled));
  return bytes;
}

std::int64_t ticks_per_second(int scale) { return scale == 3 ? 1'000 : scale == 6 ? 1'000'000 : 1'000'000'000; }

std::optional<std::string> moment_from(std::int64_t count, const Scalar& scalar) {
  if (scalar.kind == Primitive::Date) return date_text({count * kSecondsPerDay});
  const std::int64_t ticks = ticks_per_second(scalar.scale);
  const std::int64_t fraction = (count % ticks + ticks) % ticks;
  const Moment moment{count / ticks - (count % ticks < 0 ? 1 : 0), fraction * (1'000'000'000 / ticks)};
  if (scalar.kind == Primitive::Time) {
    return count >= 0 && moment.seconds < kSecondsPerDay ? std::optional(time_text(moment)) : std::nullopt;
  }
  const std::optional<std::string> date = date_text(moment);
  return date ? std::optional(*date + "T" + time_text(moment) + (scalar.zoned ? "Z" : "")) : std::nullopt;
}

std::optional<Value> count_of(const Value& value, const Scalar& scalar) {
  if (scalar.kind == Primitive::Date) {
    const std::optional<Moment> day = parse_date(value.text());
    return day ? std::optional<Value>(day->seconds / kSecondsPerDay) : std::nullopt;
  }
  const auto moment = scalar.kind == Primitive::Time ? parse_time(value.text()) : parse_timestamp(value.text());
  const std::int64_t ticks = ticks_per_second(scalar.scale);
  if (!moment || moment->has_offset != scalar.zoned || moment->nanoseconds % (1'000'000'000 / ticks) != 0) {
    return std::nullopt;
  }
  const Wide count = Wide{moment->seconds} * ticks + moment->nanoseconds / (1'000'000'000 / ticks);
  return count > INT64_MAX || count < INT64_MIN ? std::nullopt : std::optional<Value>(static_cast<std::int64_t>(count));
}

// The kinds that Avro and the model spell alike.
std::optional<Value> unchanged(const Value& value, const Scalar& scalar) {
  switch (scalar.kind) {
    case Primitive::Boolean: return value.is_boolean() ? std::optional(value) : std::nullopt;
    case Primitive::Float: return value.is_number() ? std::optional(value) : std::nullopt;
    case Primitive::Integer:
      if (!value.integer() || !range_of(scalar).contains(Number(value.text()))) return std::nullopt;
      return *value.integer();
    default: return value.is_string() ? std::optional(value) : std::nullopt;
  }
}

bool is_moment(const Scalar& scalar) { return scalar.kind >= Primitive::Date && scalar.kind <= Primitive::Timestamp; }

}  // namespace

std::optional<Value> scalar_from_avro(const Value& value, const Scalar& scalar, std::optional<std::int64_t> size) {
  if (is_moment(scalar)) {
    const bool is_int = scalar.kind == Primitive::Date || (scalar.kind == Primitive::Time && scalar.scale == 3);
    const std::optional<Value> count = unchanged(value, Scalar::integer(is_int ? 32 : 64));
    const auto text = count ? moment_from(count->integer().value_or(0), scalar) : std::nullopt;
    return text ? Value(*text) : count;
  }
  if (!size && scalar.kind != Primitive::Bytes && scalar.kind != Primitive::Decimal) return unchanged(value, scalar);
  const std::optional<std::string> bytes = bytes_of(value, size);
  if (!bytes) return std::nullopt;
  return scalar.precision > 0 && bytes->size() <= sizeof(Wide) ? decimal_from(*bytes, scalar.scale) : to_base64(*bytes);
}

std::optional<Value> scalar_to_avro(const Value& value, const Scalar& scalar, std::optional<std::int64_t> size) {
  if (is_moment(scalar)) return value.is_string() ? count_of(value, scalar) : std::nullopt;
  if (scalar.kind == Primitive::Decimal) return spelled_bytes(decimal_bytes(value, scalar, size), size);
  if (scalar.kind == Primitive::Duration && !size) return std::nullopt;
  // JavaScript's parser refuses the whole schema for a default that a double would round.
  constexpr std::int64_t kLargest = (std::int64_t{1} << 53U) - 2;
  const std::int64_t whole = scalar.kind == Primitive::Integer ? value.integer().value_or(0) : 0;
  if (whole > kLargest || whole < -kLargest) return std::nullopt;
  if (!size && scalar.kind != Primitive::Bytes) return unchanged(value, scalar);
  return value.is_string() ? spelled_bytes(from_base64(value.text()), size) : std::nullopt;
}

}  // namespace coremodels::avro
