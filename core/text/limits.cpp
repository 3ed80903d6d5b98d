#include "core/text/limits.hpp"

#include <fmt/core.h>

#include "core/text/error.hpp"

namespace coremodels {

void refuse_nesting(Span where) {
  throw InputError(where, fmt::format("Nested deeper than the limit of {} levels.", kMaxDepth));
}

void refuse_growth(Span where) {
  throw InputError(where, fmt::format("Flattening the schema would add more than {} nodes to it.", kMaxGrowth));
}

}  // namespace coremodels
