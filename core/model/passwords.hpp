#pragma once

#include <vector>

#include "core/model/estate.hpp"

namespace coremodels {

// Hides each password of a URI in what was just read, and returns the places that had one.
std::vector<Span> hide_passwords(Schema& schema);
void hide_passwords(Estate& estate);

}  // namespace coremodels
