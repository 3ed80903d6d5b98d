#include "cli/http/request_limiter.hpp"

#include <fmt/core.h>

namespace coremodels::server {

RequestLimiter::Permit RequestLimiter::take(const std::string& caller) {
  const Headers soon{{"Retry-After", "1"}};
  const std::scoped_lock lock(mutex_);
  const auto own = by_caller_.find(caller);
  if (own != by_caller_.end() && own->second >= limits_.requests_of_a_caller)
    throw Refusal(429, fmt::format("One caller may have {} requests in hand.", limits_.requests_of_a_caller), soon);
  if (taken_ >= limits_.requests) throw Refusal(503, fmt::format("The server has {} requests in hand.", taken_), soon);
  ++taken_;
  ++by_caller_[caller];
  return {this, [caller](RequestLimiter* limiter) {
            const std::scoped_lock freeing(limiter->mutex_);
            --limiter->taken_;
            if (--limiter->by_caller_[caller] == 0) limiter->by_caller_.erase(caller);
          }};
}

}  // namespace coremodels::server
