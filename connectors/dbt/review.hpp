#pragma once

#include "core/audit/connector.hpp"

// What only dbt's own terms tell of two readings.
namespace coremodels::dbt {

std::vector<Finding> review(Estate& governed, Estate& fresh);

// The two readings of one dataset.
struct Pair {
  Type& was;
  Type& now;
};

std::vector<Pair> pairs_of(Estate& governed, Estate& fresh);
// Versions, relations and access. It comes first, as it may rename a dataset.
void review_relations(Estate& governed, Estate& fresh, std::vector<Finding>& findings);
void review_types(const Pair& pair, bool has_new_code, Estate& governed, Estate& fresh, std::vector<Finding>& findings);

}  // namespace coremodels::dbt
