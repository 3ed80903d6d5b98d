#pragma once

#include <string>
#include <string_view>

#include "core/text/value.hpp"

namespace coremodels::bigquery_schema {

// Of Spelling facts.
constexpr std::string_view kResource = "resource";  // the table came as one; what it says that is no part of a schema
constexpr std::string_view kListed = "listed";      // the resources came in a list
constexpr std::string_view kTypeKeys = "type";      // the keys that gave a field's type

constexpr std::string_view kDefault = "defaultValueExpression";

// The type of a field that is no record, as SQL spells it: `NUMERIC(10,2)`.
std::string sql_type_of(const Value& field);

}  // namespace coremodels::bigquery_schema
