#pragma once

#include <string>

#include "core/text/value.hpp"

// Passwords inside URIs: `sftp://user:PASSWORD@host`, and parameters such as `?password=` and `;token=`.
namespace coremodels {

// Each puts `xxxxx` in the place of every password, and says whether that changed anything. A placeholder, such as
// `${PASSWORD}` or `<password>`, stays.
bool hide_passwords(std::string& text);
// In keys and strings, but not in a regular expression, which stands under or beside the word "pattern".
bool hide_passwords(Value& value);

std::string without_passwords(std::string text);

}  // namespace coremodels
