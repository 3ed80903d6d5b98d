#include "core/text/limits.hpp"

#include <fmt/core.h>

#include "core/text/error.hpp"

namespace coremodels {

void refuse_nesting(Span where) {
  throw InputError(where, fmt::format("Nested deeper than the limit of {} levels.", kMaxDepth));
}

}  // namespace coremodels
