#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "connectors/snowflake/snowflake.hpp"
#include "core/text/strings.hpp"

namespace coremodels::snowflake {
namespace {

void flag_keyless_tables(const Estate& estate, const Rule::Flag& flag) {
  for (const Dataset& dataset : estate.datasets) {
    const Type& table = estate.type_of(dataset);
    if (is_told(table, evidence::kPrimaryKeys) && !is_view(table) && !has(table.facts, Feature::PrimaryKey))
      flag(table, "Table declares no primary key — nothing says what identifies a row.", "");
  }
}

void flag_undescribed_tables(const Estate& estate, const Rule::Flag& flag) {
  for (const Dataset& dataset : estate.datasets) {
    const Type& table = estate.type_of(dataset);
    if (is_told(table, evidence::kTables) && !has(table.facts, Feature::Description))
      flag(table, fmt::format("{} has no comment — nothing says what it holds.", is_view(table) ? "View" : "Table"),
           "");
  }
}

bool is_untyped(const Shape& shape) {
  return shape.is_container() ? is_untyped(shape.item()) : shape.is(Shape::Kind::Any);
}

void flag_untyped_columns(const Estate& estate, const Rule::Flag& flag) {
  for (const Dataset& dataset : estate.datasets) {
    std::vector<std::string> columns;
    for (const Element& column : estate.type_of(dataset).elements) {
      if (is_untyped(column.shape)) columns.push_back(subject_part(column.name));
    }
    if (columns.empty()) continue;
    std::sort(columns.begin(), columns.end());
    flag(estate.type_of(dataset),
         fmt::format("{} field(s) are untyped or semi-structured — their inner schema is ungoverned.", columns.size()),
         join(columns, ", "));
  }
}

constexpr std::array kRules{
    Rule{"table-no-primary-key", Severity::Warning, flag_keyless_tables},
    Rule{"table-no-description", Severity::Info, flag_undescribed_tables},
    Rule{"untyped-fields", Severity::Info, flag_untyped_columns},
};

}  // namespace

std::span<const Rule> rules() { return kRules; }

}  // namespace coremodels::snowflake
