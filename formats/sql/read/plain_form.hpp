#pragma once

#include <string>

#include "formats/sql/read/cursor.hpp"

namespace coremodels::sql {

// The tokens in one spelling, whatever their case, quotes, layout and comments, also inside a dollar-quoted body. The
// default schema goes unsaid, and a password is left out.
std::string plain_form(Tokens tokens, const Grammar& grammar);
// As much of a plain form as may be shown and stored.
std::string without_secrets(const std::string& form);

}  // namespace coremodels::sql
