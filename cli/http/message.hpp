#pragma once

#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "core/text/error.hpp"
#include "core/text/value.hpp"

// Requests and responses, with nothing of the library that carries them.
namespace coremodels::server {

struct Request {
  std::optional<std::string> header(const std::string& name) const;

  std::string method;
  std::string path;
  std::string query;
  std::map<std::string, std::string> headers;  // names in lower case; the values of a repeated one joined by commas
};

using Headers = std::vector<std::pair<std::string, std::string>>;

struct Response {
  unsigned status = 200;
  std::string body{};
  std::string content_type{};
  Headers headers{};
  std::string note{};  // for the log, so never a caller's text
};

Response json_response(const Value& body, unsigned status = 200);
Response failure(unsigned status, const InputError& error);
Response failure(unsigned status, const std::string& message);

// Ends a request with a status of 400 or more.
struct Refusal : std::runtime_error {
  Refusal(unsigned its_status, const std::string& message, Headers its_headers = {})
      : std::runtime_error(message), status(its_status), headers(std::move(its_headers)) {}

  Response response() const;

  unsigned status;
  Headers headers;
};

// What is settled from a request's head alone, so that no stranger's body is ever held in memory.
struct Admission {
  std::string route = "-";  // for the log: the path as sent might hold anything
  std::string caller{};
  Response response{};  // unless there is `serve`
  std::function<Response(const std::string& body)> serve{};
};

}  // namespace coremodels::server
