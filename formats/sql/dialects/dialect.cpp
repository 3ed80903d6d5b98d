#include "formats/sql/dialects/dialect.hpp"

#include <fmt/core.h>

namespace coremodels::sql {

std::span<const Dialect* const> listed_dialects() {
  static const auto kListed = [] {
    std::vector<const Dialect*> listed(kDialects.begin(), kDialects.end());
    std::erase_if(listed, [](const Dialect* row) { return !row->is_listed; });
    return listed;
  }();
  return kListed;
}

const Dialect& dialect_of(std::string_view vendor) {
  for (const Dialect* row : listed_dialects()) {
    if (row->name == vendor) return *row;
  }
  return *listed_dialects().front();
}

const Dialect& dialect_known_as(std::string_view name) {
  for (const Dialect* row : kDialects) {
    if (matches_any(lower_case(name), row->known_as)) return *row;
  }
  return kStandard;
}

bool matches_any(std::string_view word, std::string_view words) {
  while (!words.empty()) {
    const std::string_view one = words.substr(0, words.find('|'));
    if (one == word || (one.ends_with('*') && word.starts_with(one.substr(0, one.size() - 1)))) return true;
    if (one.starts_with('*') && word.ends_with(one.substr(1))) return true;
    words.remove_prefix(std::min(one.size() + 1, words.size()));
  }
  return false;
}

std::string spell(std::string_view spelling, std::string_view first, std::string_view second) {
  return fmt::format(fmt::runtime(spelling), first, second);
}

bool has_control_but(std::string_view text, std::string_view allowed) {
  return std::any_of(text.begin(), text.end(), [&](char c) { return is_control(c) && !is_among(c, allowed); });
}

}  // namespace coremodels::sql
