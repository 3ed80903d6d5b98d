#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/text/value.hpp"

// A live connector reads a service's own rows, as its OpenAPI description tells.
namespace coremodels::live {

using Texts = std::map<std::string, std::string>;

struct Paging {
  std::string param;  // empty where `next` leads to a URL
  std::string next;   // a path in the reply; empty for no paging
};

// One connector's file, with its variables filled in.
struct Settings {
  std::string name;  // as its tools start
  std::string definition;
  std::string base_url;
  std::string token_url;
  std::vector<std::string> scopes;
  Texts variables;
  Texts credentials;
  std::vector<std::pair<std::string, std::string>> secrets;  // each credential with what it took from the environment
  Value params;                                              // for each operation that takes one of that name
  Paging paging;
  std::chrono::seconds time_limit{30};
};

// The value of a variable; none if it is not set.
using Environment = std::function<std::optional<std::string>(const std::string& name)>;
std::optional<std::string> process_environment(const std::string& name);

// Each file is one connector, or lists the files of several. No connector gets one of the `taken` names.
std::vector<Settings> read_settings(const std::vector<std::string>& files, const std::vector<std::string>& taken,
                                    const Environment& environment = process_environment);

}  // namespace coremodels::live
