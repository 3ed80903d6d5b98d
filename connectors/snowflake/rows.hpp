#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/audit/connector.hpp"

// The result of a query, saved as JSON or as CSV.
namespace coremodels::snowflake {

struct Query {
  std::string_view artifact;
  std::span<const std::string_view> headings;  // those that are read, in upper case
  std::size_t required;                        // so many of the first ones must be there
  bool required_may_be_null = false;
};

// Its cells are numbered as the query's headings. An empty one is NULL.
struct Row {
  const std::string& operator[](std::size_t cell) const { return cells[cell]; }
  std::optional<int> number(std::size_t cell) const;
  std::optional<bool> flag(std::size_t cell) const;

  const Query& query;
  std::vector<std::string> cells;
  Span where{};
};

// Visits the rows of each file of the artifact, except those of dropped objects and of INFORMATION_SCHEMA itself.
// Returns how many rows each file had.
std::vector<std::size_t> read_rows(const Query& query, const std::vector<Artifact>& artifacts,
                                   const std::function<void(const Row&)>& visit);

// The subject of the table whose database, schema and name are in three cells from `first` on.
std::string subject_at(const Row& row, std::size_t first);

}  // namespace coremodels::snowflake
