#pragma once

#include <cstddef>

namespace coremodels {

// Huge pages save a large input a fifth of its time, but clearing them would add a third to a small one's. So the
// heap takes them only once this has been told of a large input.
void size_pages_for(std::size_t input_bytes);

}  // namespace coremodels
