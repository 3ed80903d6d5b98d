#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/model/schema.hpp"
#include "formats/sql/read/expression.hpp"

namespace coremodels::sql {

// The shape behind any domains.
const Shape& base_of(const Shape& shape, const Schema& schema);

// A constant as the model has it for a column of this shape; none for any other expression.
std::optional<Value> value_of(const Expression& expression, const Shape& shape, const Schema& schema);
std::optional<Value> value_of_text(const std::string& sql, const Shape& shape, const Schema& schema,
                                   const Dialect& dialect);
// One of the meanings in native.hpp, or nothing.
std::string_view meaning_of_default(const Expression& expression, const Shape& shape);

// A pattern of Postgres or of ICU as ECMA-262 spells it; none where that has no equivalent.
std::optional<std::string> pattern_of_regex(std::string_view spelled, const Dialect& dialect);
std::optional<std::string> pattern_of_like(std::string_view like, const Dialect& dialect);
// Whether it matches the same texts when case is ignored.
bool is_blind_to_case(std::string_view pattern);

}  // namespace coremodels::sql
