#pragma once

#include <string>
#include <string_view>

namespace coremodels::sql {

// The name as any SQL engine takes it: in double quotes unless it is a plain word that none reserves.
std::string identifier(std::string_view name);

}  // namespace coremodels::sql
