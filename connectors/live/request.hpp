#pragma once

#include <optional>
#include <string>
#include <vector>

#include "connectors/live/definition.hpp"
#include "connectors/live/settings.hpp"

namespace coremodels::live {

using Pairs = std::vector<std::pair<std::string, std::string>>;

// A call, as yet with no credential.
struct Request {
  void set_header(const std::string& name, const std::string& value);

  std::string url;
  Pairs headers{};
  std::optional<std::string> body{};  // with one it is a POST
};

// `params` has a value for each parameter that is to be sent, by its alias. One of no parameter goes into the query,
// or the body. Each stays text in its own place: one that cannot is an InputError.
Request compose(const Endpoint& endpoint, const std::string& base_url, const Value& params);

// The first of the servers that is https, or else the first, with its variables filled in.
std::string server_url(const Value& servers, const Texts& variables);
// With each `{name}` or `{{name}}` filled in from `variables`, or else from the `declared` defaults.
std::string with_variables(const std::string& url, const Texts& variables, const Value& declared);

std::string form_encoded(const Pairs& pairs);
// A scalar as it is sent, and anything else as JSON.
std::string wire_text(const Value& value);

}  // namespace coremodels::live
