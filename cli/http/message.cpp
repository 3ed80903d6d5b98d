#include "cli/http/message.hpp"

#include "cli/operations/report.hpp"
#include "core/text/json.hpp"

namespace coremodels::server {

std::optional<std::string> Request::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found != headers.end() ? std::optional(found->second) : std::nullopt;
}

Response json_response(const Value& body, unsigned status) { return {status, compact_json(body), "application/json"}; }

Response failure(unsigned status, const InputError& error) { return json_response(failure_of({error}), status); }

Response failure(unsigned status, const std::string& message) { return failure(status, InputError(message)); }

Response Refusal::response() const {
  Response refusal = failure(status, what());
  refusal.headers = headers;
  return refusal;
}

}  // namespace coremodels::server
