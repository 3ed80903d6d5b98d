#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace coremodels {

// Seconds since 1970-01-01T00:00:00Z, or since midnight for a time of day.
struct Moment {
  std::int64_t seconds = 0;
  std::int64_t nanoseconds = 0;
  bool has_offset = false;
};

constexpr std::int64_t kSecondsPerDay = 86'400;

// RFC 3339, with the offset optional.
std::optional<Moment> parse_date(std::string_view text);
std::optional<Moment> parse_time(std::string_view text);
std::optional<Moment> parse_timestamp(std::string_view text);

// Empty outside the years 1 to 9999.
std::optional<std::string> date_text(Moment moment);
std::string time_text(Moment moment);

// The present, as results print it: 2026-08-04T09:12:44.1183920+00:00.
std::string current_timestamp();

}  // namespace coremodels
