#include "core/text/calendar.hpp"

#include <fmt/core.h>

#include <chrono>

#include "core/text/number.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

namespace chrono = std::chrono;

// In `layout`, `0` stands for any digit.
bool starts_like(std::string_view text, std::string_view layout) {
  return text.size() >= layout.size() && std::equal(layout.begin(), layout.end(), text.begin(),
                                                    [](char a, char b) { return a == '0' ? is_digit(b) : a == b; });
}

int number_at(std::string_view text, std::size_t at, std::size_t digits) {
  return parse_integer<int>(text.substr(at, digits)).value_or(0);
}

}  // namespace

std::optional<Moment> parse_date(std::string_view text) {
  if (text.size() != 10 || !starts_like(text, "0000-00-00") || text.starts_with("0000")) return std::nullopt;
  const auto date = chrono::year(number_at(text, 0, 4)) / number_at(text, 5, 2) / number_at(text, 8, 2);
  if (!date.ok()) return std::nullopt;
  return Moment{chrono::sys_days(date).time_since_epoch().count() * kSecondsPerDay};
}

std::optional<Moment> parse_time(std::string_view text) {
  if (!starts_like(text, "00:00:00")) return std::nullopt;
  const int hour = number_at(text, 0, 2);
  const int minute = number_at(text, 3, 2);
  const int second = number_at(text, 6, 2);
  if (hour > 23 || minute > 59 || second > 59) return std::nullopt;
  Moment moment{(hour * 60 + minute) * 60 + second};
  text.remove_prefix(8);
  if (starts_like(text, ".0")) {
    const std::size_t end = std::min(text.find_first_not_of("0123456789", 1), text.size());
    if (end > 10) return std::nullopt;
    moment.nanoseconds = number_at(std::string(text.substr(1, end - 1)) + "00000000", 0, 9);
    text.remove_prefix(end);
  }
  moment.has_offset = !text.empty();
  if (is_one_of(text, {"", "Z", "z"})) return moment;
  if (text.size() != 6 || !(starts_like(text, "+00:00") || starts_like(text, "-00:00"))) return std::nullopt;
  const int offset = (number_at(text, 1, 2) * 60 + number_at(text, 4, 2)) * 60;
  moment.seconds += text[0] == '-' ? offset : -offset;
  return moment;
}

std::optional<Moment> parse_timestamp(std::string_view text) {
  if (text.size() < 11 || (to_upper(text[10]) != 'T' && text[10] != ' ')) return std::nullopt;
  const std::optional<Moment> date = parse_date(text.substr(0, 10));
  std::optional<Moment> time = parse_time(text.substr(11));
  if (!date || !time) return std::nullopt;
  time->seconds += date->seconds;
  return time;
}

std::optional<std::string> date_text(Moment moment) {
  constexpr std::int64_t kYear1 = -62'135'596'800;
  constexpr std::int64_t kYear10000 = 253'402'300'800;
  if (moment.seconds < kYear1 || moment.seconds >= kYear10000) return std::nullopt;
  const chrono::year_month_day date(chrono::floor<chrono::days>(chrono::sys_seconds(chrono::seconds(moment.seconds))));
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                     static_cast<unsigned>(date.day()));
}

std::string time_text(Moment moment) {
  const std::int64_t second = (moment.seconds % kSecondsPerDay + kSecondsPerDay) % kSecondsPerDay;
  std::string fraction = fmt::format(".{:09}", moment.nanoseconds);
  fraction.erase(fraction.find_last_not_of(".0") + 1);
  return fmt::format("{:02}:{:02}:{:02}{}", second / 3600, second / 60 % 60, second % 60, fraction);
}

std::string current_timestamp() {
  const chrono::nanoseconds now = chrono::system_clock::now().time_since_epoch();
  const Moment moment{chrono::floor<chrono::seconds>(now).count()};
  return fmt::format("{}T{}.{:07}+00:00", date_text(moment).value_or(""), time_text(moment),
                     now.count() % 1'000'000'000 / 100);
}

}  // namespace coremodels
