#include "formats/sql/dialects/dialect.hpp"

#include <fmt/core.h>

namespace coremodels::sql {

std::string Dialect::quote(std::string_view plain) const {
  if (!has(Lexeme::EscapesInNames)) return enclose(plain, names.quotes[0], names.quotes[1]);
  const std::string mark(1, names.quotes[0]);
  return mark + replace_all(replace_all(plain, "\\", "\\\\"), mark, "\\" + mark) + mark;
}

std::span<const Dialect* const> listed_dialects() {
  static constexpr std::array kListed{&kPostgres,  &kMySql,    &kSqlServer,  &kSqlite,    &kDuckDb,
                                      &kSnowflake, &kBigQuery, &kDatabricks, &kClickHouse};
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

std::optional<std::string> plain_literal(std::string_view text) {
  return has_control_but(text, "\n\t") ? std::nullopt : std::optional(enclose(text, '\'', '\''));
}

std::optional<std::string> escaped_literal(std::string_view text) {
  if (has_control_but(text, "\n\r\t")) return std::nullopt;
  std::string literal = "'";
  for (const char c : text) {
    const std::size_t at = std::string_view("\n\r\t\\'").find(c);
    if (at != std::string_view::npos) literal += '\\';
    literal += at != std::string_view::npos ? "nrt\\'"[at] : c;
  }
  return literal + "'";
}

}  // namespace coremodels::sql
