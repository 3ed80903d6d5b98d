#pragma once

#include <future>
#include <thread>
#include <utility>

#include "core/model/schema.hpp"

namespace coremodels {

// Whether a pass over it takes much longer than the start of a thread.
inline bool is_large(const Schema& schema) { return schema.types.size() >= 256; }

// Runs both, at the same time if the schema is large. Neither may change what the other reads.
void side_by_side(const Schema& measure, auto first, auto second) {
  std::future<void> other = std::async(is_large(measure) ? std::launch::async : std::launch::deferred, second);
  first();
  other.get();
}

// Freeing a large model node by node is a tenth of a run, and nothing has to wait for it.
template <class... Parts>
void free_aside(Parts... parts) {
  std::thread([... held = std::move(parts)] {}).detach();
}

}  // namespace coremodels
