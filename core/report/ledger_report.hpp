#pragma once

#include <string>

#include "core/transform/ledger.hpp"

namespace coremodels {

// These group the records by cause, with what changes the data first. Edge values are only counted.
// For a terminal: a counted line for each code, and as many records as fit on a screen, or else all.
std::string ledger_summary(const Ledger& ledger, bool lists_all = false);
std::string ledger_table(const Ledger& ledger);
// Two sections, of which the first is what changes the data.
std::string ledger_sections(const Ledger& ledger);

}  // namespace coremodels
