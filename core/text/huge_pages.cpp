#include "core/text/huge_pages.hpp"

#include <sys/prctl.h>

// jemalloc reads its options here.
extern "C" {
const char* malloc_conf = "thp:always";
}

namespace coremodels {
namespace {

constexpr std::size_t kLargeInput = 1U << 16U;

// Before the C++ runtime's first allocation.
[[gnu::constructor(101)]] void start_with_small_pages() { prctl(PR_SET_THP_DISABLE, 1UL, 0UL, 0UL, 0UL); }

}  // namespace

void size_pages_for(std::size_t input_bytes) {
  if (input_bytes >= kLargeInput) prctl(PR_SET_THP_DISABLE, 0UL, 0UL, 0UL, 0UL);
}

}  // namespace coremodels
