#pragma once

#include <chrono>
#include <optional>

#include "core/net/http.hpp"

// How long to wait before a request is sent again.
namespace coremodels::http {

using Seconds = std::chrono::duration<double>;

// From `Retry-After`, in seconds or as a date.
std::optional<Seconds> asked_wait(const Reply& reply);
// Half a second at first, doubled each time, and less up to a quarter.
Seconds backoff(int retries_so_far);

}  // namespace coremodels::http
