#pragma once

#include <string>

#include "core/transform/ledger.hpp"

namespace coremodels {

// Both group the records by cause, with what changes the data first.
// For a terminal: a few records of each cause, and how many more there are.
std::string ledger_summary(const Ledger& ledger);
std::string ledger_table(const Ledger& ledger);
// Two sections, of which the first is what changes the data.
std::string ledger_sections(const Ledger& ledger);

}  // namespace coremodels
