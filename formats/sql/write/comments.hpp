#pragma once

#include <string>

#include "formats/sql/write/layout.hpp"

namespace coremodels::sql {

// The description and mappings of a column, or with none of the table or type. In MySQL this is a clause of the
// definition, and elsewhere a statement; empty if there is nothing to say.
std::string comment_on(const Layout& layout, const Table& table, const Column* column);

}  // namespace coremodels::sql
