#pragma once

#include <chrono>

#include "connectors/live/request.hpp"
#include "connectors/live/secrets.hpp"
#include "core/net/fetch.hpp"
#include "core/text/error.hpp"

namespace coremodels::live {

using Deadline = std::chrono::steady_clock::time_point;

constexpr std::size_t kMostJsonBytes = std::size_t{16} << 20U;
constexpr std::size_t kMostFileBytes = std::size_t{100} << 20U;

// There was no whole reply.
struct Unreachable : InputError {
  using InputError::InputError;
};

struct Transfer {
  std::string what;  // for messages: "GET /things"
  Deadline deadline;
  std::size_t most_bytes = kMostJsonBytes;
  bool is_operators_choice = true;  // a URL that a reply names must have a public address instead
};

// Sends it, and again after a 429 or 5xx, a few times and while the deadline allows. It follows no redirect.
http::Reply exchange(const Request& request, const Transfer& transfer, const http::Trust& trust);

// With no secret in it; none if the bytes are no JSON.
std::optional<Value> json_in(const std::string& bytes, const Secrets& secrets);
// "GET /things was answered with HTTP 404: ...", short and with no secret.
std::string refusal_in(const http::Reply& reply, const std::string& what, const Secrets& secrets);

}  // namespace coremodels::live
