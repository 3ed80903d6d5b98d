#include "core/report/badge.hpp"

#include <fmt/core.h>

#include "core/report/xml_text.hpp"

namespace coremodels {
namespace {

constexpr std::size_t kPadding = 6;
constexpr std::size_t kLongestLabel = 40;

// No font is at hand to measure, so `textLength` makes the text as wide as this estimate.
std::size_t width_of(std::string_view text) {
  std::size_t width = 0;
  for (const char32_t letter : code_points(text)) {
    width += letter > 0x2E7F                                                                ? 11
             : std::u32string_view(U" .:-fijlrt").find(letter) != std::u32string_view::npos ? 4
                                                                                            : 7;
  }
  return width;
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::pair<std::string, std::string_view> status_of(const Value& verdict) {
  if (verdict.is_null()) return {"not audited", "#6e7781"};
  if (const std::int64_t errors = verdict["errorCount"].integer().value_or(0))
    return {counted(errors, "error"), "#cf222e"};
  if (const std::int64_t warnings = verdict["warningCount"].integer().value_or(0))
    return {counted(warnings, "warning"), "#9a6700"};
  return {"passing", "#1a7f37"};
}

}  // namespace

std::string badge_svg(const std::string& label, const Value& verdict) {
  const auto [status, colour] = status_of(verdict);
  const std::string name = abbreviate(label, kLongestLabel);
  const std::size_t left = width_of(printable(name)) + 2 * kPadding;
  const std::size_t right = width_of(status) + 2 * kPadding;
  return fmt::format(
      R"svg(<svg xmlns="http://www.w3.org/2000/svg" width="{2}" height="20" role="img" aria-label="{0}: {1}">
  <title>{0}: {1}</title>
  <rect width="{2}" height="20" rx="3" fill="{3}"/>
  <path d="M3 0H{4}V20H3a3 3 0 0 1-3-3V3a3 3 0 0 1 3-3z" fill="#444"/>
  <g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
    <text x="{5}" y="14" textLength="{6}">{0}</text>
    <text x="{7}" y="14" textLength="{8}">{1}</text>
  </g>
</svg>
)svg",
      xml_text(name), status, left + right, colour, left, kPadding, left - 2 * kPadding, left + kPadding,
      right - 2 * kPadding);
}

}  // namespace coremodels
