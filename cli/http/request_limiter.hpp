#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "cli/http/listener.hpp"

namespace coremodels::server {

// Counts the requests in hand, in all and by caller.
class RequestLimiter {
 public:
  using Permit = std::shared_ptr<void>;  // free again when its last copy is gone

  explicit RequestLimiter(const Limits& limits) : limits_(limits) {}

  // Throws a Refusal where there is none.
  Permit take(const std::string& caller);

 private:
  Limits limits_;
  std::mutex mutex_;
  std::size_t taken_ = 0;
  std::map<std::string, std::size_t> by_caller_;
};

}  // namespace coremodels::server
