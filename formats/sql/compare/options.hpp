#pragma once

#include <string>

#include "formats/sql/read/cursor.hpp"

// A warehouse prints a table's options in an order and a spelling of its own.
namespace coremodels::sql {

std::string form_of_open_options(Tokens options, const Grammar& grammar);
std::string form_of_setting(const std::string& setting, const Grammar& grammar);

}  // namespace coremodels::sql
