#pragma once

#include <optional>
#include <string>

#include "core/text/value.hpp"

// Signed tokens, through libcjose.
namespace coremodels::jws {

// So that a missing library is told at the start, and not to the first caller.
void load_library();

struct Header {
  std::string algorithm;
  std::string key_id;
};
// None unless it is a compact JWS with a public-key algorithm: RS, PS or ES, with 256, 384 or 512.
std::optional<Header> header_of(const std::string& token);
// What was signed, if `key`, a JWK, may sign in that way and did.
std::optional<std::string> verified_payload(const std::string& token, const Value& key);

}  // namespace coremodels::jws
