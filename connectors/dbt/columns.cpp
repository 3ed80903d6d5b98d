#include "connectors/dbt/columns.hpp"

#include <algorithm>

#include "core/text/strings.hpp"

namespace coremodels::dbt {
namespace {

bool stores_upper_case(const sql::Dialect& dialect) { return dialect.names.folding == sql::Names::Folding::Upper; }

}  // namespace

std::optional<std::string> unquoted(std::string_view written) {
  if (written.size() < 3 || std::string_view("\"`[").find(written.front()) == std::string_view::npos)
    return std::nullopt;
  const char close = written.front() == '[' ? ']' : written.front();
  std::string name = replace_all(written.substr(1, written.size() - 2), std::string(2, close), {&close, 1});
  return enclose(name, written.front(), close) == written ? std::optional(std::move(name)) : std::nullopt;
}

bool is_column_name(std::string_view written) {
  const auto is_plain = [](char c) { return is_word_character(c) || !is_ascii(c) || c == '$' || c == '.'; };
  return !written.empty() && (std::ranges::all_of(written, is_plain) || unquoted(written));
}

std::string written_name(const Member& column) {
  const std::string& name = column.value["name"].is_string() ? column.value["name"].text() : column.key;
  return column.value["quote"].is_true() && !unquoted(name) ? enclose(name, '"', '"') : name;
}

std::string name_from_sql(std::string_view written, const sql::Dialect& dialect) {
  if (const std::optional<std::string> stored = unquoted(written)) return name_from_catalog(*stored, dialect);
  return stores_upper_case(dialect) ? lower_case(written) : std::string(written);
}

std::string name_from_catalog(std::string_view stored, const sql::Dialect& dialect) {
  const bool is_folded = stores_upper_case(dialect) && std::ranges::none_of(stored, is_lower);
  return is_folded ? lower_case(stored) : std::string(stored);
}

ColumnIndex::ColumnIndex(const std::vector<Element>& columns) {
  for (std::size_t at = 0; at < columns.size(); ++at) add(columns[at].name, at);
}

std::string root_of(const std::string& name, const ColumnIndex& columns) {
  const std::size_t dot = name.find('.');
  return dot != std::string::npos && columns.find(name.substr(0, dot)) ? name.substr(0, dot) : name;
}

}  // namespace coremodels::dbt
